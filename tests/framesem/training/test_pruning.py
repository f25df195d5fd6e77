"""Narrowing the encoder's feed-forward layers."""

from copy import deepcopy

import pytest
import torch
from torch import nn

from framesem.training.parsing.pruning import keep_neurons, narrow_feed_forward
from modeling_frames.errors import InputError


def test_a_kept_neuron_takes_over_from_its_twin_and_the_bias_from_a_constant_one():
    """Neuron 1 is half of neuron 0, and neuron 3 is always 5. So the output is 4 × neuron 0 + 2 × neuron 2 + 36."""
    up, down = nn.Linear(2, 4), nn.Linear(4, 1)
    up.load_state_dict({"weight": torch.tensor([[1, 0], [0.5, 0], [0, 1], [0, 0]]), "bias": torch.tensor([0, 0, 0, 5])})
    down.load_state_dict({"weight": torch.tensor([[3, 2, 2, 7]]), "bias": torch.tensor([1])})
    inputs = torch.randn(500, 2, generator=torch.Generator().manual_seed(0))
    keep_neurons(up, down, up(inputs), 2)
    assert up.weight.tolist() == [[1, 0], [0, 1]]
    assert [*down.weight[0].tolist(), down.bias.item()] == pytest.approx([4, 2, 36], abs=0.02)


def test_a_layer_is_never_widened_and_another_design_is_refused(tiny_parser):
    network = deepcopy(tiny_parser.network)
    layer, width = network.encoder.encoder.layer[0], network.config.encoder_config.intermediate_size
    narrow_feed_forward(network, width + 1, [])
    assert network.config.encoder_config.intermediate_size == layer.output.dense.in_features == width
    del layer.intermediate
    with pytest.raises(InputError, match="layers like BERT's"):
        narrow_feed_forward(network, 1, [])
