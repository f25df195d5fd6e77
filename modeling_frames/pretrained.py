"""What our task models share as Hugging Face models: how they start, and how they save themselves as remote code."""

import os
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init

from modeling_frames.digests import check_digest
from modeling_frames.encoder_code import save_encoder_code, trust_encoder_code
from modeling_frames.errors import InputError, located
from modeling_frames.hub_files import hub_options_in, on_disk
from modeling_frames.remote_code import reference, save_code

_PUSH_OPTIONS = ("push_to_hub", "repo_id", "token", "private", "revision", "create_pr", "commit_message")


class DefinitionVectors(nn.Module):
    """A vector for each frame and role (FMSR, equations 2-3). Ids count from 1; 0 is padding, and gives zeros."""

    weight: Tensor

    def __init__(self, count: int, size: int, *, trainable: bool) -> None:
        super().__init__()
        # As a buffer, it stays frozen whatever loads or wraps the model.
        self.weight = (nn.Parameter if trainable else nn.Buffer)(torch.empty(count, size))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding((ids - 1).clamp(min=0), self.weight) * (ids > 0)[..., None]

    @torch.no_grad()
    def extend(self, known: Tensor, new: Tensor) -> None:
        """Keep a row for each `known` vector, and add one for each `new` one. Both may be of another encoder."""
        kept, is_trained = self.weight[: len(known)], isinstance(self.weight, nn.Parameter)
        if not (is_trained and len(self.weight) == len(known) + len(new)):
            rows = torch.cat([kept, predict_rows(known, kept, new, penalty=1e-3)])
            self.weight = nn.Parameter(rows) if is_trained else rows


def predict_rows(features: Tensor, rows: Tensor, new_features: Tensor, penalty: float) -> Tensor:
    """Fit a ridge regression from `features` to a table's `rows`, and return its rows for `new_features`."""
    features, targets, new_features = (tensor.cpu().double() for tensor in (features, rows, new_features))
    centre = features.mean(0)
    centred = features - centre
    weights = torch.linalg.solve(centred.T @ centred + penalty * torch.eye(len(centre)), centred.T @ targets)
    return ((new_features - centre) @ weights + targets.mean(0)).to(rows)


class CheckedModel(PreTrainedModel):
    """A model that refuses a damaged checkpoint, where transformers would fill in random weights."""

    is_fast = False

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *arguments: Any, **options: Any) -> Any:
        source, wants_report = pretrained_model_name_or_path, options.pop("output_loading_info", False)
        may_resize = options.get("ignore_mismatched_sizes")
        options |= {"output_loading_info": True, "ignore_mismatched_sizes": True}
        try:
            if source and options.get("trust_remote_code"):
                trust_encoder_code(source, **hub_options_in(options))
            with located(str(source)):
                model, report = super().from_pretrained(source, *arguments, **options)
        except SafetensorError as error:
            raise InputError(f"The weights of {source} are damaged: {error}") from None
        finally:
            # A Hub model is on the disk only after the load. If that failed, damage explains it best.
            name = Path(options.get("subfolder") or "", "model.safetensors").as_posix()
            if source and (weights := on_disk(source, name, **hub_options_in(options))):
                check_digest(weights)
        # A base model is saved without an output layer, which is then new on purpose.
        is_base = any(name.endswith("Model") for name in model.config.architectures or ())
        missing = sorted(name for name in report["missing_keys"] if not (is_base and name.startswith("classifier.")))
        if missing:
            raise InputError(f"{source or 'The update'} lacks {len(missing)} of its weights, such as {missing[0]}.")
        if report["mismatched_keys"] and not may_resize:
            name, *_ = min(report["mismatched_keys"])
            raise InputError(
                f"{name} in {source} does not fit the config. For a new one, give ignore_mismatched_sizes."
            )
        return (model, report) if wants_report else model

    def save_pretrained(self, *arguments: Any, **options: Any) -> None:
        if self.is_fast:
            raise InputError("A fast model cannot be saved. Load it without fast=True.")
        super().save_pretrained(*arguments, **options)


class FramePreTrainedModel(CheckedModel):
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    # The loss is a mean, which Trainer must divide by the steps that it accumulates.
    accepts_loss_kwargs = False

    def _remote_classes(self) -> tuple[dict[str, type], str, Any]:
        """Return the class for each Auto class (the pipeline's model last), the pipeline's task and its class."""
        raise NotImplementedError

    def frame_pipeline(self) -> type:
        """Return the class of this model's pipeline."""
        return self._remote_classes()[2]

    def post_init(self) -> None:
        super().post_init()
        # Remote code has no package whose import could do this.
        auto_classes, task, pipeline = self._remote_classes()
        pipeline.register(task, getattr(transformers, list(auto_classes)[-1]))

    def save_pretrained(
        self, save_directory: str | os.PathLike[str], is_main_process: bool = True, **options: Any
    ) -> None:
        """Save the weights with the code that they need. Save the processor into the same folder."""
        auto_classes, task, pipeline = self._remote_classes()
        self.config.auto_map = {name: reference(defined) for name, defined in auto_classes.items()}
        self.config.custom_pipelines = {task: {"impl": reference(pipeline), "pt": [list(auto_classes)[-1]]}}
        pushing = {name: options.pop(name) for name in _PUSH_OPTIONS if name in options}
        super().save_pretrained(save_directory, is_main_process, **options)
        if is_main_process:
            save_code(save_directory, *auto_classes.values(), pipeline)
            save_encoder_code(self.config, save_directory)
            # The stock push would come before the code is there.
            if pushing.pop("push_to_hub", False):
                self.push_to_hub(pushing.pop("repo_id", Path(save_directory).name), **pushing)

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, DefinitionVectors):
            init.uniform_(module.weight, -1, 1)
        elif isinstance(module, nn.RNNBase):
            for parameter in module.parameters():
                init.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        else:
            super()._init_weights(module)
