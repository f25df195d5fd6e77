"""Freezing an encoder's lower layers: they run once for each question, and training then skips them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from modeling_frames.backbones import layers_of
from modeling_frames.errors import InputError
from modeling_ssmrc.context_ssmrc import run_backbone


class _ReachedError(Exception):
    """Ends a forward pass at the last frozen layer, with its output."""


class LowerLayers:
    """The embeddings and the first `count` layers of a context module's encoder."""

    def __init__(self, backbone: PreTrainedModel, count: int) -> None:
        self._backbone = backbone
        self.encoder = backbone.get_encoder() if backbone.config.is_encoder_decoder else backbone
        try:
            layers = layers_of(self.encoder)
        except StopIteration:
            raise InputError("--frozen_layers needs an encoder whose layers have weights of their own.") from None
        if not 0 < count < len(layers):
            raise InputError(f"--frozen_layers must be from 1 to {len(layers) - 1} for this encoder, not {count}.")
        self._layers, self._upper = layers[:count], layers[count:]
        self._states: Tensor | None = None

    def weights(self) -> dict[str, nn.Parameter]:
        """Return the weights to freeze: all but the upper layers and the head, since some feed every layer."""
        upper, named = set(self._upper.parameters()), self.encoder.base_model.named_parameters()
        return {name: weight for name, weight in named if weight not in upper and not name.startswith("pooler")}

    def states(self, batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
        """Return each question's states: [tokens, size], or [options, tokens, size] for a BERT-like encoder."""
        output = self._output(batch)
        states = output[0] if isinstance(output, tuple) else output
        masks, counts = batch["attention_mask"], batch["choice_mask"].sum(1).tolist()
        rows = states if self._backbone.config.is_encoder_decoder else states.split(counts)
        return [{"encoder_states": row[..., : mask.sum(-1).max(), :]} for row, mask in zip(rows, masks, strict=True)]

    def skip_in(self, model: nn.Module, sample: dict[str, Tensor]) -> None:
        """Make `model` use its input `encoder_states`, when there is one, in place of running these layers."""
        output = self._output(sample)
        rest = (None,) * (len(output) - 1) if isinstance(output, tuple) else None
        for layer in self._layers:
            layer.forward = partial(self._stored_or_run, layer.forward, rest)
        # T5's first layer works out a position bias for all the others. The first that runs now does so in its place.
        for first, upper in zip(_biased(self._layers[0]), _biased(self._upper[0]), strict=True):
            if not upper.has_relative_attention_bias:
                upper.has_relative_attention_bias, upper.compute_bias = True, first.compute_bias
        model.register_forward_pre_hook(lambda _, args, inputs: (args, self.take_states(inputs)), with_kwargs=True)

    def take_states(self, inputs: dict[str, Any]) -> dict[str, Any]:
        """Keep `encoder_states` for the coming forward pass, and return the other inputs."""
        inputs = dict(inputs)
        if (states := inputs.pop("encoder_states", None)) is not None:
            if not self._backbone.config.is_encoder_decoder:
                states = states[inputs["choice_mask"].bool()]
            states = nn.functional.pad(states, (0, 0, 0, inputs["input_ids"].shape[-1] - states.shape[1]))
        self._states = states
        return inputs

    @torch.no_grad()
    def _output(self, batch: dict[str, Tensor]) -> Any:
        outputs = []

        def stop(_: nn.Module, __: Any, output: Any) -> None:
            outputs.append(output)
            raise _ReachedError

        inputs = {name: tensor for name, tensor in batch.items() if name != "choice_mask"}
        with self._layers[-1].register_forward_hook(stop), suppress(_ReachedError):
            run_backbone(self._backbone, batch["choice_mask"].bool(), inputs)
        return outputs[0]

    def _stored_or_run(self, forward: Any, rest: Any, hidden: Tensor, *args: Any, **options: Any) -> Any:
        """Stand in for a layer's `forward`. `rest` pads the result for layers that return a tuple."""
        if self._states is None:
            return forward(hidden, *args, **options)
        # Reentrant checkpointing gives a layer gradients only if its input asks for them.
        states = self._states.to(hidden.dtype).detach().requires_grad_(hidden.requires_grad)
        return states if rest is None else (states, *rest)


def _biased(layer: nn.Module) -> Iterator[Any]:
    return (module for module in layer.modules() if hasattr(module, "has_relative_attention_bias"))
