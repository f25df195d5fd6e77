"""The flags that both examples share, and those of `run_glue_fmsr.py`: transformers' own, and ours."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from framesem.scripts import flag
from modeling_frames.errors import InputError


@dataclass
class BackboneArguments:
    model_name_or_path: str = flag(..., "A pretrained or fine-tuned model to build on, or one of ours to go on with.")
    config_name: str | None = flag(None, "A config of ours (a file, folder or Hub id) whose variant to train.")
    tokenizer_name: str | None = flag(None, "A tokenizer other than the model's.")
    cache_dir: str | None = flag(None, "Where downloads, annotations and encoder outputs are kept.")
    use_fast_tokenizer: bool = flag(True, "Always so: the tokens' offsets are needed.")
    model_revision: str = flag("main", "A branch, tag or commit of the model.")
    token: str | None = flag(None, "A Hub token. The default is the one from `hf auth login`.")
    trust_remote_code: bool = flag(False, "Run code that comes with the encoder.")

    parser: str | None = flag(None, "A frame parser other than the bundled one, or than a saved model's own.")
    freeze_encoder: bool = flag(False, "Train the rest alone, on the encoder's cached outputs.")
    lora_rank: int = flag(0, "Train the backbone through LoRA adapters of this rank, which are merged at the end.")
    definition_encoder: str | None = flag(None, "What encodes the definitions: by default the encoder; or 'bundled'.")
    train_definitions: bool = flag(False, "Let training change the definition vectors.")

    baseline_dir: str | None = flag(
        None, "A finished run of the bare encoder, whose scores the card shows beside ours."
    )
    license: str = flag("other", "The Hub's name for the licence that the card states.")

    def __post_init__(self) -> None:
        if self.baseline_dir and not Path(self.baseline_dir, "eval_results.json").is_file():
            raise InputError(f"--baseline_dir {self.baseline_dir} is not a finished run: it has no eval_results.json.")

    @property
    def hub_options(self) -> dict[str, Any]:
        return {"cache_dir": self.cache_dir, "revision": self.model_revision, "token": self.token}


@dataclass
class RowArguments:
    dataset_name: str | None = flag(None, "A Hub data set, or a folder in the Hub's layout.")
    dataset_config_name: str | None = flag(None, "That data set's configuration.")
    pad_to_max_length: bool = flag(False, "Pad every row to max_seq_length, and not only to its batch's longest.")
    overwrite_cache: bool = flag(False, "Parse and encode again what is cached.")
    max_train_samples: int | None = flag(None, "Use only the first rows of each file.")
    max_eval_samples: int | None = flag(None, "Use only the first rows of each file.")
    max_predict_samples: int | None = flag(None, "Use only the first rows of each file.")

    encoding: str | None = flag(None, "Of the files, if not UTF-8.")
    annotations: list[str] = flag([], "Take frames from these files (ours, SEMAFOR's, CoreNLP's), not the parser.")
    total_train_batch_size: int | None = flag(None, "Rows in each step, over all devices and accumulated batches.")

    def _hub_source(self) -> tuple[str | None, str | None]:
        """The data set that is loaded, if any, and its configuration."""
        return self.dataset_name, self.dataset_config_name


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
    symmetric: bool = flag(False, "Give the same score whichever text comes first, as duplicates should.")
    tune_threshold: bool = flag(False, "After training, move the line between two classes to suit the validation rows.")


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
    made_pairs: str | None = flag(
        None,
        "Also train on texts beside rewrites of them: by their frames, or by swapping any two words.",
        choices=["frames", "words"],
    )
    max_made_pairs: int | None = flag(None, "How many: by default a quarter as many as the training rows.")
    made_pairs_from: list[str] = flag([], "Files with more texts to rewrite, besides the training rows.")
    made_pairs_labels: list[str] = flag([], "The labels for the same meaning and for another, if they are not plain.")

    def _task(self) -> str | None:
        return self.task_name and self.task_name.lower().replace("-", "")

    def _hub_source(self) -> tuple[str | None, str | None]:
        task, has_files = self._task(), self.train_file or self.validation_file or self.test_file
        of_task = None if has_files or not task else "stanfordnlp/snli" if task == "snli" else "nyu-mll/glue"
        return self.dataset_name or of_task, self.dataset_config_name or (None if task == "snli" else task)
