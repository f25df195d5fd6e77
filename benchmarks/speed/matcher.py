"""A matcher's CPU time beside its peers': on a file, on one pair, in the forward pass alone, and once loaded.

python -m benchmarks.speed.matcher snli/validation.jsonl
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from itertools import islice
from operator import eq
from pathlib import Path
from statistics import median

import torch
from transformers import AutoModelForSequenceClassification, pipeline

from benchmarks.measuring import in_turns, print_table, run_command, run_printing, run_python
from benchmarks.speed.peers import BATCH
from framesem import FMSRForSequenceClassification, FrameProcessor, load_pipeline
from framesem.jobs import MatchJob
from framesem.models.bundled import bundled_folder, is_bundled
from framesem.tables.examples import Example, read_examples
from modeling_frames.weight_updates import UPDATE_NAME, Update

DEFAULT_MATCHER = MatchJob.default_model
STOCK, BERT = "cross-encoder/nli-MiniLM2-L6-H768", "google-bert/bert-base-uncased"
PAIR = {"text": "A man is playing a guitar.", "text_pair": "Someone is making music."}
STOCK_SCRIPT = f"from transformers import pipeline; print(pipeline('text-classification', {STOCK!r})({PAIR!r}))"
MATCHERS = ("fmsr-nli", "fmsr-same", "fmsr-qqp")
PARTS = ["file", "start", "forward", "loaded"]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("snli")
    flags.add_argument("--model", default=DEFAULT_MATCHER, help="a bundled NLI model, or the folder of an update")
    flags.add_argument("--pairs", type=int, default=3000, help="in the file")
    flags.add_argument("--rounds", type=int, default=5, help="of one pair, and of one batch in the last two parts")
    flags.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = flags.parse_args()
    rows = list(islice(without_repeats(read_examples(arguments.snli, pairs=True)), arguments.pairs))
    print(f"Threads: {torch.get_num_threads()}\n")
    if "file" in arguments.parts:
        whole_file(arguments.model, rows)
    if "start" in arguments.parts:
        one_pair(arguments.model, arguments.rounds)
    if "forward" in arguments.parts:
        forward_pass(rows[: BATCH * arguments.rounds])
    if "loaded" in arguments.parts:
        once_loaded(rows[: BATCH * (arguments.rounds + 1)])


def without_repeats(rows: Iterator[Example]) -> Iterator[Example]:
    """A text that came before would not be parsed again."""
    seen: set[str] = set()
    for row in rows:
        if seen.isdisjoint(row.texts) and row.text != row.text_pair:
            seen.update(row.texts)
            yield row


def whole_file(model: str, rows: list[Example]) -> None:
    """Each system is a process, from its start to its last answer. An untimed run on one pair fills its caches."""
    encoder = Update((bundled_folder(model) if is_bundled(model) else Path(model)) / UPDATE_NAME).base_name
    peer, ours = ["benchmarks.speed.peers"], ["framesem", "match", "--model", model, "--json"]
    systems = {
        "Stock": [*peer, "pipeline", STOCK],
        model: [*ours, "--file"],
        f"{model} --fast": [*ours, "--fast", "--file"],
        "Its encoder, in the stock pipeline": [*peer, "pipeline", encoder],
        "Its encoder, on ONNX Runtime in 8 bits": [*peer, "onnx", encoder],
    }
    costs, labels = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        (one := Path(folder, "one.jsonl")).write_text(json.dumps(PAIR))
        lines = (json.dumps({"text": row.text, "text_pair": row.text_pair}) for row in rows)
        (many := Path(folder, "many.jsonl")).write_text("\n".join(lines))
        for command in systems.values():
            run_python("-m", *command, str(one))
        for name, command in systems.items():
            costs[name], printed = run_printing("-m", *command, str(many))
            labels[name] = [json.loads(line)["label"] for line in printed]
    truth = [row.label for row in rows]
    table = [
        (name, seconds, seconds / costs["Stock"][0], peak, 100 * sum(map(eq, labels[name], truth)) / len(rows))
        for name, (seconds, peak) in costs.items()
    ]
    print_table([f"{len(rows):,} pairs", "CPU seconds", "Times stock", "Peak MB", "Accuracy"], table, digits=2)
    print(f"Labels that --fast changes: {len(rows) - sum(map(eq, labels[model], labels[f'{model} --fast']))}\n")


def one_pair(model: str, rounds: int) -> None:
    """The median passes over a first run that fills the caches."""
    runs = [
        (run_python("-c", STOCK_SCRIPT), run_command("match", "--model", model, *PAIR.values())) for _ in range(rounds)
    ]
    stock, ours = ([median(column) for column in zip(*way, strict=True)] for way in zip(*runs, strict=True))
    table = [("A script with the stock pipeline", *stock, 1.0), ("framesem match", *ours, ours[0] / stock[0])]
    print_table([f"Start to answer, median of {rounds}", "CPU seconds", "Peak MB", "Ratio"], table, digits=2)


@torch.inference_mode()
def forward_pass(rows: list[Example]) -> None:
    processor, bare = FrameProcessor.from_backbone(BERT), AutoModelForSequenceClassification.from_pretrained(BERT)
    # The paper's definitions are as wide as its encoder. Their values do not bear on the time.
    fmsr = FMSRForSequenceClassification.from_backbone(BERT, use_definitions=False)
    pairs = sorted((row.texts for row in rows), key=lambda pair: sum(map(len, pair)))
    batches = [processor(pairs[at : at + BATCH], return_tensors="pt") for at in range(0, len(pairs), BATCH)]
    ways = {
        "BERT-base": lambda batch: bare(**{name: batch[name] for name in processor.tokenizer.model_input_names}),
        "FMSR on it": lambda batch: fmsr(**batch),
    }
    seconds = in_turns(ways, batches, processor(pairs[:2], return_tensors="pt"))
    table = [(name, spent, spent / seconds["BERT-base"]) for name, spent in seconds.items()]
    print_table([f"Forward pass, {len(rows)} pairs", "CPU seconds", "Ratio"], table, digits=2)


def once_loaded(rows: list[Example]) -> None:
    """Every bundled matcher, from raw text. The first batch warms them up."""
    pairs = [{"text": row.text, "text_pair": row.text_pair} for row in rows]
    timed = sorted(pairs[BATCH:], key=lambda pair: sum(len(text or "") for text in pair.values()))
    stock = pipeline("text-classification", STOCK, device="cpu", batch_size=BATCH)
    ways = {"Stock": stock, **{name: load_pipeline(name, device="cpu") for name in MATCHERS}}
    seconds = in_turns(ways, [timed], pairs[:BATCH])
    table = [(name, spent, spent / seconds["Stock"]) for name, spent in seconds.items()]
    print_table([f"Once loaded, {len(timed)} pairs", "CPU seconds", "Times stock"], table, digits=2)


if __name__ == "__main__":
    main()
