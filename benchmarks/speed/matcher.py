"""FMSR's time over that of its bare encoder: the forward pass, from raw text, with --fast, and from a cold start.

python -m benchmarks.speed.matcher snli/validation.jsonl
"""

import argparse
from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import median
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, pipeline

from benchmarks.measuring import in_turns, print_table, run_command, run_python
from framesem import FMSRForSequenceClassification, FrameProcessor, load_pipeline
from framesem._tables.examples import Example, read_examples

BATCH = 32
ENCODER, BERT = "cross-encoder/nli-MiniLM2-L6-H768", "google-bert/bert-base-uncased"
PAIR = {"text": "A man is playing a guitar.", "text_pair": "Someone is making music."}
STOCK_SCRIPT = f"from transformers import pipeline; print(pipeline('text-classification', {ENCODER!r})({PAIR!r}))"


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("snli")
    flags.add_argument("--pairs", type=int, default=2000)
    flags.add_argument("--rounds", type=int, default=5, help="the ways take turns, so that a busy spell hits them all")
    arguments = flags.parse_args()
    rows = list(islice(without_repeats(read_examples(arguments.snli, pairs=True)), arguments.pairs))
    print(f"Threads: {torch.get_num_threads()}; pairs: {len(rows)}\n")
    forward_pass(rows[: 2 * BATCH * arguments.rounds])
    from_raw_text(rows, arguments.rounds)
    cold_start(arguments.rounds)


def without_repeats(rows: Iterator[Example]) -> Iterator[Example]:
    """A text that came before would not be parsed again."""
    seen: set[str] = set()
    for row in rows:
        if seen.isdisjoint(row.texts) and row.text != row.text_pair:
            seen.update(row.texts)
            yield row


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
    seconds, _ = in_turns(ways, batches, batches[0])
    table = [(name, spent, spent / seconds["BERT-base"]) for name, spent in seconds.items()]
    print_table([f"Forward pass, {len(rows)} pairs", "Seconds", "Ratio"], table, digits=2)


def from_raw_text(rows: list[Example], rounds: int) -> None:
    def by_length(part: list[Example]) -> list[Example]:
        return sorted(part, key=lambda row: sum(map(len, row.texts)))

    def right_answers(match: Any, part: list[Example]) -> int:
        answers = match([{"text": row.text, "text_pair": row.text_pair} for row in part])
        return sum(answer["label"] == row.label for answer, row in zip(answers, part, strict=True))

    pipelines = {
        "The stock pipeline": pipeline("text-classification", ENCODER, device="cpu", batch_size=BATCH),
        "fmsr-snli": load_pipeline(device="cpu"),
        "fmsr-snli, fast": load_pipeline(fast=True),
    }
    ways = {name: partial(right_answers, match) for name, match in pipelines.items()}
    parts = [by_length(rows[start::rounds]) for start in range(rounds)]
    seconds, right = in_turns(ways, parts, [Example(PAIR["text"], PAIR["text_pair"], None, {}, "")] * 2)
    stock = seconds["The stock pipeline"]
    table = [(name, spent, spent / stock, 100 * sum(right[name]) / len(rows)) for name, spent in seconds.items()]
    print_table([f"From raw text, {len(rows)} pairs", "Seconds", "Ratio", "Accuracy"], table, digits=2)


def cold_start(rounds: int) -> None:
    runs = [(run_python("-c", STOCK_SCRIPT), run_command("match", *PAIR.values())) for _ in range(rounds)]
    stock, ours = ([median(column) for column in zip(*way, strict=True)] for way in zip(*runs, strict=True))
    table = [("A script with the stock pipeline", *stock, 1.0), ("framesem match", *ours, ours[0] / stock[0])]
    print_table([f"Start to answer, median of {rounds}", "Seconds", "Peak MB", "Ratio"], table, digits=2)


if __name__ == "__main__":
    main()
