"""Low-rank training of an encoder inside one of our models, through `peft`."""

from collections.abc import Mapping
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

# The update is scaled by this over the rank, so that one learning rate suits every rank.
_ALPHA = 48


def add_adapters(module: nn.Module, rank: int, *, dropout: float = 0.0) -> None:
    """Freeze the matrices of `module` and give each linear layer an adapter. Biases and norms stay trainable."""
    layers = [name for name, layer in module.named_modules() if isinstance(layer, nn.Linear)]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=_ALPHA, lora_dropout=dropout, target_modules=layers), module)
    for parameter in module.parameters():
        if parameter.ndim == 1:
            parameter.requires_grad_(True)


@torch.no_grad()
def unmerge_factors(model: nn.Module, factors: Mapping[str, tuple[Tensor, Tensor]], base: Mapping[str, Tensor]) -> None:
    """Move an update that was merged on loading back into the new adapters, so that training goes on with it."""
    for name, (up, down) in factors.items():
        layer: Any = model.get_submodule(name.removesuffix(".weight"))
        layer.get_base_layer().weight.copy_(base[name])
        layer.lora_A["default"].weight.copy_(down)
        layer.lora_B["default"].weight.copy_(up / layer.scaling["default"])


def merge_adapters(model: nn.Module) -> None:
    """Fold the adapters into their layers, which leaves a plain model."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            model.set_submodule(name, layer.get_base_layer())
    for module in model.modules():
        vars(module).pop("peft_config", None)
    model.requires_grad_(True)
