"""A model stored as what training changed: its new tensors and low-rank factors, in half precision.

Everything else is the *base*, which comes from the Hub. docs/formats.md describes the file.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor
from transformers import PreTrainedConfig, PreTrainedModel

from modeling_frames.digests import check_digest
from modeling_frames.errors import InputError, check_version
from modeling_frames.hub_files import UPDATE_NAME, cached_commit, cached_first, on_disk
from modeling_frames.tensor_cache import read_cached, write_cached

UPDATE_VERSION = 2
# The share of a change that may be noise from merging it in single precision.
_ROUNDING = 1e-2


def checksum(weights: Mapping[str, Tensor], version: int = UPDATE_VERSION) -> str:
    """Return the SHA-256 of the tensors' names, shapes and values; in version 1 of the format, of the values alone.

    They are taken in half precision, so that a half-precision copy of an encoder counts as the same.
    """
    digests = []
    for name, weight in weights.items():
        heading = f"{name} {list(weight.shape)}" if version > 1 else ""
        digests.append(hashlib.sha256(heading.encode() + _stored(weight).numpy().tobytes()).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def save_update(
    model: PreTrainedModel, folder: Path, *, base: Mapping[str, Tensor], base_name: str, rank: int = 0
) -> None:
    """Write the config and the update. `base` holds the tensors that training started from, under the model's names.

    A matrix whose change has no more than this `rank`, as after LoRA, is stored as the two factors of that change.
    The config's `base_revision` pins the base: to the commit that the model came with, or else to the one downloaded.
    """
    model.config.base_revision = getattr(model.config, "base_revision", None) or cached_commit(base_name)
    tensors = {}
    for name, weight in model.state_dict().items():
        if name in base and torch.equal(_stored(weight), _stored(base[name])):
            continue
        if rank and name in base and weight.ndim == 2 and (factors := _factors(weight.cpu() - base[name], rank)):
            tensors[f"{name}.up"], tensors[f"{name}.down"] = factors
        else:
            tensors[name] = weight
    header = {"version": UPDATE_VERSION, "base": base_name, "base_checksum": checksum(base)}
    folder.mkdir(parents=True, exist_ok=True)
    model.config.to_json_file(folder / "config.json")
    save_file({name: _stored(t) for name, t in tensors.items()}, folder / UPDATE_NAME, {"update": json.dumps(header)})


class Update:
    """A stored update. `load` adds it to the weights of `base_name`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            check_digest(path)
            with safe_open(path, "pt") as file:
                header = json.loads((file.metadata() or {}).get("update", "{}"))
                self._tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            config = json.loads(path.with_name("config.json").read_bytes())
        except (OSError, SafetensorError, json.JSONDecodeError) as error:
            raise InputError(f"Cannot read the weights {path}: {error}") from None
        check_version(header.get("version"), UPDATE_VERSION, str(path))
        self._version: int = header["version"]
        self.base_name: str = header["base"]
        self._base_checksum: str = header["base_checksum"]
        # Without one, as from a folder or from release 0.1.0, it is the main branch.
        self.base_revision: str | None = config.get("base_revision")

    def base_options(self, hub_options: Mapping[str, Any]) -> dict[str, Any]:
        """Return the Hub options that load the base at its pinned revision. The caller's revision is the update's."""
        return cached_first(self.base_name, {**hub_options, "revision": self.base_revision})

    def factors(self) -> dict[str, tuple[Tensor, Tensor]]:
        """Map each weight that has a low-rank update to the two matrices whose product is added to it."""
        names = [name.removesuffix(".up") for name in self._tensors if name.endswith(".up")]
        return {name: (self._tensors[f"{name}.up"].float(), self._tensors[f"{name}.down"].float()) for name in names}

    def load(
        self,
        model_class: Any,
        config: PreTrainedConfig,
        read_base: Callable[[], Mapping[str, Tensor]],
        hub_options: Mapping[str, Any],
        dtype: Any = "auto",
    ) -> PreTrainedModel:
        """Return the whole model, by default in single precision, with the low-rank factors merged.

        The merged weights are cached. The base is read and checked again if its file changes.
        """
        key = hashlib.sha256(self._path.read_bytes()).hexdigest()
        stamp = None if hub_options.get("force_download") else self._base_stamp(hub_options)
        if not (weights := read_cached("merged", key, stamp) if stamp else None):
            weights = self._merged(read_base())
            # The base may have been downloaded just now.
            if stamp := self._base_stamp(hub_options):
                write_cached("merged", key, weights, stamp)
        dtype = torch.float32 if dtype == "auto" else dtype
        return model_class.from_pretrained(None, config=config, state_dict=weights, dtype=dtype)

    def _merged(self, base: Mapping[str, Tensor]) -> dict[str, Tensor]:
        if checksum(base, self._version) != self._base_checksum:
            raise InputError(f"{self._path} was trained on other weights than those now found at {self.base_name}.")
        weights = {**base, **{name: t for name, t in self._tensors.items() if not name.endswith((".up", ".down"))}}
        return weights | {name: torch.addmm(base[name].float(), *pair) for name, pair in self.factors().items()}

    def _base_stamp(self, hub_options: Mapping[str, Any]) -> str | None:
        """Return a string that changes with the base's file, or with the names that transformers gives its weights."""
        if not (file := on_disk(self.base_name, "model.safetensors", **hub_options)):
            return None
        return f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns} {transformers.__version__}"


def _factors(change: Tensor, rank: int) -> tuple[Tensor, Tensor] | None:
    left, sizes, right = torch.linalg.svd(change.float(), full_matrices=False)
    return (left[:, :rank] * sizes[:rank], right[:rank]) if sizes[rank:].norm() <= _ROUNDING * sizes.norm() else None


def _stored(tensor: Tensor) -> Tensor:
    return (tensor.half() if tensor.is_floating_point() else tensor).detach().cpu().contiguous()
