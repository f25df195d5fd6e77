"""Low-rank training of an encoder inside one of our models, through `peft`."""

from peft import LoraConfig, get_peft_model, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import nn
from transformers import PreTrainedModel

from modeling_frames.errors import InputError

# The update is scaled by this over the rank, so that one learning rate suits every rank.
_ALPHA = 48


def with_lora(model: PreTrainedModel, rank: int) -> nn.Module:
    """Add LoRA adapters to the backbone's trainable layers. The model's own layers are still trained in full.

    A rank of 0 returns the model unchanged.
    """
    if not rank:
        return model
    parts = dict(model.base_model.named_children())
    own = [name for name, part in parts.items() if not isinstance(part, PreTrainedModel)]
    layers = [
        f"{model.base_model_prefix}.{name}"
        for part in parts.keys() - own
        for name, layer in parts[part].named_modules(prefix=part)
        if isinstance(layer, nn.Linear) and layer.weight.requires_grad and not name.endswith("lm_head")
    ]
    if rank < 0 or not layers:
        raise InputError("--lora_rank needs a positive rank, and an encoder or decoder that is not frozen.")
    config = LoraConfig(r=rank, lora_alpha=_ALPHA, target_modules=layers, modules_to_save=[*own, "classifier"])
    return get_peft_model(model, config)


def add_adapters(module: nn.Module, rank: int) -> None:
    """Freeze the matrices of `module` and give each linear layer an adapter. Biases and norms stay trainable."""
    layers = [name for name, layer in module.named_modules() if isinstance(layer, nn.Linear)]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=_ALPHA, target_modules=layers), module)
    for parameter in module.parameters():
        if parameter.ndim == 1:
            parameter.requires_grad_(True)


def merge_adapters(model: nn.Module) -> None:
    """Fold the adapters into their layers, which leaves a plain model."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            model.set_submodule(name, layer.get_base_layer())
    for module in model.modules():
        vars(module).pop("peft_config", None)
    model.requires_grad_(True)
