"""Training only an encoder's upper layers, on states that its lower ones gave once for all runs."""

from functools import cache
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from benchmarks.fmsr_paper.qqp_features import Row, read_features
from modeling_frames.backbones import keep_layers, layers_of
from modeling_frames.writing import writing_atomically

_BATCH = 64


class UpperLayers(nn.Module):
    """An FMSR without its `frozen` lower layers. It takes their output as `states`."""

    def __init__(self, model: Any, frozen: int) -> None:
        super().__init__()
        self.model, encoder = model, model.fmsr.encoder
        layers = layers_of(encoder)
        del layers[:frozen]
        encoder.base_model.embeddings.requires_grad_(False)
        # Dropout would take a third of the time, and the cached states have none.
        for module in encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        # Without dropout a CPU would take the fused attention, whose backward pass is very slow in bf16.
        encoder.set_attn_implementation("eager")
        layers[0].register_forward_pre_hook(lambda _, inputs: (self._states.to(inputs[0].dtype), *inputs[1:]))
        if not model.config.grounded:
            # Only the first token's last state is read, so the last feed-forward block can skip the others.
            attention = layers[-1].get_submodule("attention")
            attention.register_forward_hook(lambda _, __, output: (output[0][:, :1], *output[1:]))

    def forward(self, states: Tensor, labels: Tensor, **inputs: Tensor) -> Any:
        self._states = states
        return self.model(labels=labels, **inputs)


@cache
def with_states(folder: Path, name: str, encoder: str, frozen: int, bf16: bool) -> list[Row]:
    """The rows of a set, each with its "states"."""
    rows, path = read_features(folder, name), folder / f"{name}-layer-{frozen}.safetensors"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with writing_atomically(path) as partial:
                save_file({"states": torch.cat(_states(rows, encoder, frozen, bf16))}, partial)
    states = load_file(path)["states"].split([len(row["input_ids"]) for row in rows])
    return [row | {"states": own} for row, own in zip(rows, states, strict=True)]


@torch.no_grad()
def _states(rows: list[Row], name: str, frozen: int, bf16: bool) -> list[Tensor]:
    encoder = keep_layers(AutoModel.from_pretrained(name), frozen).to("cuda" if torch.cuda.is_available() else "cpu")
    names, states = [key for key in ("input_ids", "attention_mask", "token_type_ids") if key in rows[0]], {}
    for places in torch.tensor([len(row["input_ids"]) for row in rows]).argsort().split(_BATCH):
        batch = {key: pad_sequence([torch.tensor(rows[at][key]) for at in places], batch_first=True) for key in names}
        with torch.autocast(encoder.device.type, torch.bfloat16, enabled=bf16):
            found = encoder(**{key: part.to(encoder.device) for key, part in batch.items()}).last_hidden_state
        for at, row in zip(places.tolist(), found.half().cpu(), strict=True):
            states[at] = row[: len(rows[at]["input_ids"])]
    return [states[at] for at in range(len(rows))]
