"""Parse or check a corpus, in JSON Lines or Parquet, with as many processes as `accelerate launch` starts.

accelerate launch examples/run_corpus.py parse corpus.jsonl runs/parsed
accelerate launch examples/run_corpus.py check answers.parquet runs/checked
"""

import argparse
import hashlib
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from datasets import Dataset

from framesem import FrameParser, InputError, load_checker
from framesem.scripts import clear_errors, hide_progress_bars_in_logs

COLUMNS = {"parse": ["text"], "check": ["source", "claim"]}

Answer = Callable[[list[Any]], list[dict[str, Any]]]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("job", choices=COLUMNS)
    flags.add_argument("corpus", type=Path)
    flags.add_argument("output_dir", type=Path)
    flags.add_argument("--columns", nargs="+", help="default: text, or source and claim")
    flags.add_argument("--model", help="other than the bundled one")
    flags.add_argument("--embedding_model", help="for check")
    flags.add_argument("--shard_rows", type=int, default=10_000)
    arguments = flags.parse_args()
    hide_progress_bars_in_logs()
    state = PartialState(cpu=not torch.cuda.is_available())
    columns = arguments.columns or COLUMNS[arguments.job]
    with state.main_process_first():
        reserve_folder(arguments)
        corpus = read(arguments.corpus, columns, COLUMNS[arguments.job], arguments.output_dir / ".cache")
    answer = load(arguments, state.device)

    def results(*cells: list[Any]) -> dict[str, list[str]]:
        # As JSON, since Arrow would guess a nested type from the first batch, and a later one may not fit it.
        return {"result": list(map(json.dumps, or_errors(answer, list(zip(*cells, strict=True)))))}

    # The shards are the same for any number of processes. So are their batches, and with them the last digits.
    count = math.ceil(len(corpus) / arguments.shard_rows)
    for index in range(state.process_index, count, state.num_processes):
        if (part := arguments.output_dir / f"part-{index:05}.parquet").exists():
            continue
        # Given a fingerprint, `map` does not hash the model's weights.
        uncached = {"keep_in_memory": True, "load_from_cache_file": False, "new_fingerprint": part.stem}
        shard = corpus.shard(count, index).map(results, input_columns=columns, batched=True, **uncached)
        shard.to_parquet(partial := part.with_name(f".{part.stem}"))
        partial.replace(part)
        errors = sum(result.startswith('{"error"') for result in shard["result"])
        print(
            f"Process {state.process_index + 1} of {state.num_processes} wrote {part}. Bad rows: {errors}", flush=True
        )


def read(file: Path, columns: list[str], needed: list[str], cache: Path) -> Dataset:
    """Open the corpus. `datasets` makes a copy of it, which goes with the output and not into its lasting cache."""
    corpus = (Dataset.from_parquet if file.suffix == ".parquet" else Dataset.from_json)(str(file), cache_dir=str(cache))
    if len(columns) != len(needed) or not set(columns) <= set(corpus.column_names):
        raise InputError(f"{file} has the columns {corpus.column_names}. Give --columns for {needed}.")
    if "result" in corpus.column_names:
        raise InputError(f'{file} has a column "result", which the output would replace. Rename it.')
    return corpus


def load(arguments: argparse.Namespace, device: torch.device) -> Answer:
    if arguments.job == "parse":
        parser = FrameParser.from_pretrained(arguments.model, device=device)
        return lambda rows: [annotation.to_dict() for annotation in parser.parse(text for (text,) in rows)]
    named = {name: model for name in ("model", "embedding_model") if (model := getattr(arguments, name))}
    checker = load_checker(**named, device=device)
    return lambda rows: checker([{"source": source or "", "claim": claim} for source, claim in rows])


def or_errors(answer: Answer, rows: list[Any]) -> list[dict[str, Any]]:
    """Answer the rows. A bad one is found by halving, and gets its error in place of a result."""
    try:
        return answer(rows)
    except InputError as error:
        if not (half := len(rows) // 2):
            return [{"error": str(error)}]
    return or_errors(answer, rows[:half]) + or_errors(answer, rows[half:])


def reserve_folder(arguments: argparse.Namespace) -> None:
    """Refuse a folder that holds anything but shards of this corpus and these flags."""
    with arguments.corpus.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    settings = json.dumps(vars(arguments) | {"corpus": digest, "output_dir": None})
    arguments.output_dir.mkdir(parents=True, exist_ok=True)
    if (stored := arguments.output_dir / ".settings").exists() and stored.read_text() == settings:
        return
    if any(arguments.output_dir.glob("[!.]*")):
        raise InputError(f"{arguments.output_dir} is not empty, nor of this corpus and these flags. Name another.")
    stored.write_text(settings)


if __name__ == "__main__":
    with clear_errors():
        main()
