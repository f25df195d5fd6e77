"""Rerun a table of either paper, and print our accuracies beside the paper's.

    python -m benchmarks.papers fmsr-table-4

The defaults are the paper's size, with data from the Hub, and need a GPU. Each run leaves a small result file and is
not repeated, so a command that was stopped goes on where it was, and tables share their runs.
"""

import argparse
import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch

from benchmarks.papers.data import featurize, load_rows
from benchmarks.papers.report import describe, print_data, print_results
from benchmarks.papers.tables import TABLES
from benchmarks.papers.training import DEVICE, Experiment
from benchmarks.runs import RESULTS, inputs_key, remembered
from framesem import FrameParser, FrameProcessor
from framesem.scripts import clear_errors

logger = logging.getLogger(__name__)


def parse_flags(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--seeds", type=int, default=5, help="runs of each model, 2 or more (default: 5)")
    parser.add_argument("--encoder", help="in place of the paper's BERT")
    parser.add_argument(
        "--data",
        type=Path,
        help="a folder of MCTest's files, or of {train,validation,test}.jsonl with two texts and a label",
    )
    parser.add_argument("--train-rows", type=int, help="use only the first rows")
    parser.add_argument("--validation-rows", type=int, help="likewise")
    parser.add_argument("--epochs", type=int, help="(default: 3)")
    parser.add_argument("--max-length", type=int, help="fewer tokens a row; a story then keeps its evidence")
    parser.add_argument("--learning-rate", type=float, help="(default: the paper's 5e-5)")
    parser.add_argument("--branch-rate", type=float, help="learning rate outside the encoder (default: the same)")
    parser.add_argument("--definitions", help="what encodes the definitions: by default the encoder; or 'bundled'")
    parser.add_argument("--parser", help="a frame parser other than the bundled one")
    parser.add_argument("--results", type=Path, default=RESULTS, help="gets a folder for each set of inputs")
    flags = parser.parse_args(argv)
    if flags.seeds < 2:
        parser.error("A deviation needs --seeds 2 or more.")
    if flags.data and not flags.data.is_dir():
        parser.error(f"There is no folder {flags.data}.")
    return flags


def main(argv: Sequence[str] | None = None) -> None:
    flags = parse_flags(argv)
    table = TABLES[flags.table]
    changed = {name: value for name in ("epochs", "max_length", "learning_rate") if (value := getattr(flags, name))}
    task, encoder = table.task._replace(**changed), flags.encoder or table.encoder
    branch_rate = flags.branch_rate or task.learning_rate
    limits = {"train": flags.train_rows, "validation": flags.validation_rows}
    key = inputs_key(tuple(task), encoder, flags.data, limits, branch_rate, flags.definitions, flags.parser)
    folder = flags.results / f"{task.name}-{key}"

    @cache
    def experiment() -> Experiment:
        logger.info("Parsing the rows. On a CPU, that takes some minutes.")
        parser = FrameParser.from_pretrained(flags.parser, device=DEVICE)
        processor = FrameProcessor.from_backbone(
            encoder, parser=parser, max_length=task.max_length, select_evidence=task.max_length < table.task.max_length
        )
        splits = load_rows(table.task, flags.data)
        splits = {name: featurize(rows[: limits.get(name)], processor) for name, rows in splits.items()}
        return Experiment(task, encoder, flags.definitions, branch_rate, processor, splits)

    def result(variant: str, seed: int) -> dict[str, Any]:
        logger.info("%s, seed %d", variant, seed)
        return remembered(folder / f"{variant}-{seed}.json", lambda: experiment().run(variant, seed))

    logger.info("The results are kept in %s.", folder)
    print_data(remembered(folder / "data.json", lambda: describe(experiment().splits)))
    # Seed by seed, so that a command that is stopped has whole sets of runs.
    seeds = [{variant: result(variant, seed) for variant in table.rows} for seed in range(1, 1 + flags.seeds)]
    print_results(table, {variant: [runs[variant] for runs in seeds] for variant in table.rows})


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logger.setLevel(logging.INFO)
    torch.set_float32_matmul_precision("high")
    # cuDNN's attention is planned anew for each shape, and these batches have many.
    torch.backends.cuda.enable_cudnn_sdp(False)
    with clear_errors():
        main()
