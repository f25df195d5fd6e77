"""The outputs of a frozen module for each row, computed once and cached."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import torch
from datasets import Dataset
from safetensors.numpy import load, save
from torch import Tensor
from transformers import PreTrainedModel

from framesem.models.fingerprints import code_fingerprint
from framesem.models.stored_results import digest
from framesem.training.common.disk_cache import DiskCache
from modeling_frames.weight_updates import checksum
from processors.padding import pad_nested

# Batches between commits to the cache, each of which can take seconds.
_BATCHES_AT_ONCE = 16

# Takes a batch through a frozen module, and gives each row's outputs without their padding.
RunFrozen = Callable[[dict[str, Tensor]], list[dict[str, Tensor]]]


class WithOutputs(torch.utils.data.Dataset):
    """Rows of features, each joined with the frozen module's outputs for it."""

    def __init__(self, rows: Dataset, outputs: list[bytes]) -> None:
        self.rows, self._outputs = rows, outputs

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return load(self._outputs[index]) | self.rows[index]


def frozen_outputs(
    rows: Dataset,
    module: PreTrainedModel,
    run: RunFrozen,
    collate: Callable[[list[dict[str, Any]]], Mapping[str, Tensor]],
    cache: DiskCache,
    *,
    device: torch.device,
    mixed_precision: str,
    batch_size: int,
    weights: Mapping[str, Tensor] | None = None,
) -> list[bytes]:
    """Run a frozen module on each row, through the cache, and return the outputs as safetensors.

    `mixed_precision` is "no", "bf16" or "fp16". `weights` are those that `run` uses, if not all the module's.
    """
    module.to(device).eval()
    precision = {"bf16": torch.bfloat16, "fp16": torch.float16}.get(mixed_precision)

    @torch.no_grad()
    def compute(missing: list[dict[str, Any]]) -> Iterator[bytes]:
        for start in range(0, len(missing), batch_size):
            batch = collate(missing[start : start + batch_size])
            with torch.autocast(device.type, precision, enabled=precision is not None):
                outputs = run({name: tensor.to(device) for name, tensor in batch.items()})
            for output in outputs:
                # safetensors would silently write the wrong numbers for a slice that is not contiguous.
                yield save({name: tensor.float().cpu().contiguous().numpy() for name, tensor in output.items()})

    settings = module.config.to_json_string(), run.__name__, str(precision)
    key = digest(checksum(weights or module.state_dict()), repr(module), *settings, code_fingerprint())
    return cache.get("outputs", key, rows.to_list(), compute, size=_token_count, group=_BATCHES_AT_ONCE * batch_size)


def _token_count(row: dict[str, Any]) -> int:
    return int(pad_nested(row["attention_mask"]).sum())
