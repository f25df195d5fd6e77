"""Encode a pair in both orders of its texts, and average the results. This is not in the paper."""

from typing import Any

import torch
from torch import Tensor, nn


def encode_both_orders(
    encoder: nn.Module, inputs: dict[str, Tensor], text_tokens: Tensor, **options: Any
) -> tuple[Tensor, Tensor, tuple[Tensor, ...], tuple[Tensor, ...] | None]:
    """Return c^r and the last states, averaged over both orders, then the layers' states and attentions as given.

    Each token's state stays in the place that the token was given in.

    `inputs` are the tokenizer's, [batch, tokens]. `text_tokens`, [batch, 2, 2], is the range that each text takes.
    """
    rows, positions = (torch.arange(size, device=text_tokens.device) for size in next(iter(inputs.values())).shape[:2])
    # 0 is the opening, 1 the first text, 2 the separator, 3 the second text and 4 the rest.
    stretch = (positions[:, None] >= text_tokens.flatten(1)[:, None]).sum(-1)
    is_text = stretch % 2 == 1
    order = torch.where(is_text, 4 - stretch, stretch).argsort(stable=True)
    swapped = {name: tensor[rows[:, None], order] for name, tensor in inputs.items()}
    if (types := inputs.get("token_type_ids")) is not None:
        swapped["token_type_ids"] = torch.where(is_text, types.amax(1, keepdim=True) - types, types).gather(1, order)
    both = {name: torch.cat([inputs[name], swapped[name]]) for name in inputs}
    encoded = encoder(**both, **options | {"output_hidden_states": True})
    given, other = encoded.hidden_states[-1].chunk(2)
    restored = other.gather(1, order.argsort()[..., None].expand_as(other))
    states = tuple(layer[: len(order)] for layer in encoded.hidden_states)
    attentions = tuple(layer[: len(order)] for layer in encoded.get("attentions") or ())
    return encoded.logits.unflatten(0, (2, -1)).mean(0), (given + restored) / 2, states, attentions or None
