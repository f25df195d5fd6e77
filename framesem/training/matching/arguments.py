"""The flags of `run_glue_fmsr.py`: those of transformers' `run_glue.py`, and ours."""

from dataclasses import dataclass

from framesem.scripts import flag
from framesem.training.common.arguments import BackboneArguments, RowArguments
from modeling_frames.errors import InputError


@dataclass
class ModelArguments(BackboneArguments):
    """The encoder to build on, and the variant of FMSR."""

    ignore_mismatched_sizes: bool = flag(False, "Give a saved FMSR a new output layer if the labels differ.")
    max_structures: str | None = flag(None, "Structures read from each text: 0, 1, 2, 3 (the default), ... or 'all'.")
    without: list[str] = flag(
        [],
        "Parts to leave out.",
        choices=["co_attention", "self_attention", "frames", "elements", "definitions", "context"],
    )
    grounded: bool = flag(False, "Let frames and roles carry their words, and compare the texts role by role.")
    compare_events: bool = flag(False, "Compare each word's role in the two texts, by events, frames and syntax.")
    compare_syntax: bool = flag(False, "Compare it by syntax alone, which is faster to parse.")
    both_orders: bool = flag(False, "Let the encoder read each pair both ways round, at twice the cost.")
    fast_encoder: bool = flag(False, "With --freeze_encoder on a CPU: encode the training rows in 8 bits, as --fast.")
    start_label: str | None = flag(None, "For yes or no on a classifier with other labels: the one that yes starts as.")
    symmetric: bool = flag(False, "Give the same score whichever text comes first, as duplicates should.")
    tune_threshold: bool = flag(False, "After training, move the line between two classes to suit the validation rows.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fast_encoder and not self.freeze_encoder:
            raise InputError("An encoder in 8 bits cannot be trained, so --fast_encoder needs --freeze_encoder.")


@dataclass
class DataArguments(RowArguments):
    """The rows to learn from: a task by name, a Hub data set, or files."""

    task_name: str | None = flag(None, "A GLUE task or snli. With files, it gives their label names and metrics.")
    train_file: str | None = flag(None, "CSV, TSV, JSON, JSON Lines, Parquet or xlsx.")
    validation_file: str | None = flag(None, "Like train_file.")
    test_file: str | None = flag(None, "Like train_file; it needs no labels.")
    max_seq_length: int | None = flag(None, "The most tokens in a row: by default 128, or a saved FMSR's own limit.")
    text_column: str | None = flag(None, "The first text's column, if its name is not a usual one.")
    text_pair_column: str | None = flag(None, "The second text's column.")
    label_column: str | None = flag(None, "The label's column.")
    split_ratios: list[int] = flag([], "Pool the labelled rows and split them, as in 8 1 1. A 0 spares its file.")
    synthetic_pairs: str | None = flag(
        None,
        "Also train on texts beside rewrites of them: by their frames, or by swapping any two words.",
        choices=["frames", "words"],
    )
    max_synthetic_pairs: int | None = flag(None, "How many: by default a quarter as many as the training rows.")
    synthetic_pairs_from: list[str] = flag([], "Files with more texts to rewrite, besides the training rows.")
    synthetic_pairs_labels: list[str] = flag(
        [], "The labels for the same meaning and for another, if they are not plain."
    )

    @property
    def task(self) -> str | None:
        return self.task_name and self.task_name.lower().replace("-", "")

    @property
    def hub_source(self) -> tuple[str | None, str | None]:
        task, has_files = self.task, self.train_file or self.validation_file or self.test_file
        of_task = None if has_files or not task else "stanfordnlp/snli" if task == "snli" else "nyu-mll/glue"
        return self.dataset_name or of_task, self.dataset_config_name or (None if task == "snli" else task)
