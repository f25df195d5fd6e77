"""Low-rank training of an encoder inside one of our models, through `peft`."""

from peft import LoraConfig, PeftModel, get_peft_model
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


def add_adapters(module: nn.Module, rank: int) -> PeftModel:
    """Freeze the matrices of `module` and give each linear layer an adapter. Biases and norms stay trainable.

    This changes `module` in place, and the result's `merge_and_unload` makes it a plain one again.
    """
    layers = [name for name, layer in module.named_modules() if isinstance(layer, nn.Linear)]
    adapted = get_peft_model(module, LoraConfig(r=rank, lora_alpha=_ALPHA, target_modules=layers))
    for parameter in module.parameters():
        if parameter.ndim == 1:
            parameter.requires_grad_(True)
    return adapted
