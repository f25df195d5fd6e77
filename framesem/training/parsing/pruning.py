"""Narrows the feed-forward layers of a parser's encoder, and keeps as much of their output as it can."""

from collections.abc import Iterable
from functools import partial
from operator import attrgetter

import torch
from torch import Tensor, nn

from frame_parsing.network.parser_inputs import WordBatch
from frame_parsing.network.parser_network import ParserNetwork
from modeling_frames.backbones import layers_of
from modeling_frames.errors import InputError

# As a share of the mean variance. It keeps the fit sound where some neuron hardly fires in the sample.
_RIDGE = 0.01


@torch.no_grad()
def narrow_feed_forward(network: ParserNetwork, size: int, sample: Iterable[WordBatch]) -> None:
    """Keep `size` neurons in each layer, chosen by their activations on the `sample`, which has no padding."""
    config, layers = network.config.encoder_config, layers_of(network.encoder)
    if not hasattr(layers[0], "intermediate"):
        raise InputError(f"intermediate_size needs feed-forward layers like BERT's, and {config.model_type} has none.")
    pairs = list(map(attrgetter("intermediate.dense", "output.dense"), layers))
    if size >= config.intermediate_size:
        return

    def record(seen: list[Tensor], _: nn.Module, inputs: tuple[Tensor]) -> None:
        seen.append(inputs[0].flatten(0, -2))

    activations: list[list[Tensor]] = [[] for _ in pairs]
    hooks = [
        down.register_forward_pre_hook(partial(record, seen))
        for (_, down), seen in zip(pairs, activations, strict=True)
    ]
    network.eval()
    for words in sample:
        network.word_states(words)
    for (up, down), seen, hook in zip(pairs, activations, hooks, strict=True):
        hook.remove()
        keep_neurons(up, down, torch.cat(seen), size)
    config.intermediate_size = size


@torch.no_grad()
def keep_neurons(up: nn.Linear, down: nn.Linear, activations: Tensor, count: int) -> None:
    """Keep the neurons that add most to the output of `down`, and refit it to that output by ridge regression."""
    mean, covariance = activations.mean(0), activations.T.cov()
    kept = (covariance.diagonal().sqrt() * down.weight.norm(dim=0)).topk(count).indices
    covariance += _RIDGE * covariance.diagonal().mean() * torch.eye(len(covariance))
    weight = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ down.weight.T).T
    down.bias.add_(down.weight @ mean - weight @ mean[kept])
    down.weight, up.weight, up.bias = map(nn.Parameter, (weight.contiguous(), up.weight[kept], up.bias[kept]))
    up.out_features = down.in_features = count
