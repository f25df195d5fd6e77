"""The flags that the matcher's and the reader's examples share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from framesem.hub.licenses import checked_license
from framesem.scripts import flag
from framesem.training.common.splits import STAGES
from modeling_frames.errors import InputError


@dataclass
class BackboneArguments:
    """The model, tokenizer and parser that a run starts from, and which parts it trains."""

    model_name_or_path: str = flag(..., "A pretrained or fine-tuned model to build on, or one of ours to go on with.")
    config_name: str | None = flag(None, "A config of ours (a file, folder or Hub id) whose variant to train.")
    tokenizer_name: str | None = flag(None, "A tokenizer other than the model's.")
    cache_dir: str | None = flag(None, "Keep downloads, annotations and encoder outputs here, for later runs too.")
    use_fast_tokenizer: bool = flag(True, "Always so: the tokens' offsets are needed.")
    model_revision: str = flag("main", "A branch, tag or commit of the model.")
    token: str | None = flag(None, "A Hub token. The default is the one from `hf auth login`.")
    trust_remote_code: bool = flag(False, "Run code that comes with the encoder.")

    parser: str | None = flag(None, "A frame parser other than the bundled one, or than a saved model's own.")
    lexicon: str | None = flag(None, "A file of your own frames, to add to the parser and the model.")
    freeze_encoder: bool = flag(False, "Train the rest alone, on the encoder's cached outputs.")
    lora_rank: int = flag(0, "Train the backbone through LoRA adapters of this rank, which are merged at the end.")
    definition_encoder: str | None = flag(None, "What encodes the definitions: by default the encoder; or 'bundled'.")
    train_definitions: bool = flag(False, "Let training change the definition vectors.")

    baseline_dir: str | None = flag(
        None, "A finished run of the bare encoder, whose scores the card shows beside ours."
    )
    license: str = flag("other", "The Hub's id of the card's licence. It cannot drop the base model's terms.")
    overwrite_output_dir: bool = flag(False, "Start afresh, and replace the checkpoints and the model in output_dir.")

    def __post_init__(self) -> None:
        self.license = checked_license(self.license)
        if self.baseline_dir and not Path(self.baseline_dir, "eval_results.json").is_file():
            raise InputError(f"--baseline_dir {self.baseline_dir} is not a finished run: it has no eval_results.json.")

    @property
    def hub_options(self) -> dict[str, Any]:
        return {"cache_dir": self.cache_dir, "revision": self.model_revision, "token": self.token}


@dataclass
class RowArguments:
    """The flags for data that do not depend on what a row holds."""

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

    def __post_init__(self) -> None:
        for name in ("max_seq_length", *(f"max_{stage}_samples" for stage in STAGES.values())):
            if (limit := getattr(self, name)) is not None and limit < 1:
                raise InputError(f"--{name} must be at least 1, not {limit}. For no limit, leave it out.")

    @property
    def hub_source(self) -> tuple[str | None, str | None]:
        """The name and configuration of the data set to load, if there is one."""
        return self.dataset_name, self.dataset_config_name

    @property
    def padding(self) -> str | bool:
        return "max_length" if self.pad_to_max_length else False

    def row_limit(self, split: str) -> int | None:
        return getattr(self, f"max_{STAGES[split.removesuffix('_mm')]}_samples")
