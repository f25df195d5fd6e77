"""The fast path for CPUs: encoders run by ONNX Runtime, with int8 weights. The small heads stay in torch."""

import inspect
import logging
import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import ModelOutput

from framesem.models.stored_results import digest
from modeling_frames.errors import InputError
from modeling_frames.hub_files import quiet_loading
from modeling_frames.pretrained import CheckedModel
from modeling_frames.tensor_cache import read_cached, write_cached
from modeling_frames.weight_updates import checksum

logger = logging.getLogger(__name__)

# For each thread. More would not fit the CPU's cache.
_TOKENS_AT_ONCE = 256


def make_fast(model: CheckedModel, encoder_name: str) -> None:
    """Replace the submodule of this name, if the model has it; or the encoder within it, if it has a decoder too."""
    if (encoder := attrgetter(encoder_name)(model.float())) is None:
        return
    if encoder.config.is_encoder_decoder:
        encoder.base_model.encoder = OnnxEncoder(encoder.get_encoder())
    else:
        model.set_submodule(encoder_name, OnnxEncoder(encoder))
    model.is_fast = True


def make_classifier_fast(model: PreTrainedModel) -> None:
    """Run one of transformers' own classifiers in ONNX Runtime. Their heads differ, so the graph holds the head too."""
    whole = OnnxEncoder(model.float())
    model.set_submodule(model.base_model_prefix, whole)
    vars(model).update(forward=whole.forward, is_fast=True)


class OnnxEncoder(nn.Module):
    """An encoder, with or without a classifier's pooling, in ONNX Runtime. The word embeddings stay in torch."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        # ONNX Runtime reads this as it is imported, which the exporter does too.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        # A copy, or the whole file of weights would stay mapped.
        self.config, self.words = encoder.config, deepcopy(encoder.get_input_embeddings())
        libraries = map(version, ("onnxruntime", "torch", "transformers"))
        words = encoder.get_input_embeddings().weight
        weights = {name: one for name, one in encoder.state_dict(keep_vars=True).items() if one is not words}
        self.key = digest(checksum(weights), self.config.to_json_string(), _code(encoder), *libraries)
        if (cached := read_cached("onnx", self.key)) is None:
            cached = {"graph": torch.frombuffer(bytearray(_export(encoder)), dtype=torch.uint8)}
            if not write_cached("onnx", self.key, cached):
                logger.warning("The converted encoder could not be cached. HF_ASSETS_CACHE names the cache's folder.")
        self.session = _start_session(cached["graph"].numpy().tobytes())

    def forward(
        self,
        input_ids: Tensor | None = None,
        *,
        attention_mask: Tensor,
        token_type_ids: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        **_: Any,
    ) -> ModelOutput:
        """Encode rows of one length together, with no padding, so that a row's states are the same in any batch."""
        vectors = (self.words(input_ids) if inputs_embeds is None else inputs_embeds).detach()
        is_token = attention_mask.bool()
        types = torch.zeros_like(is_token) if token_type_ids is None else token_type_ids
        given = {"inputs_embeds": vectors, "token_type_ids": types.long()}
        states, pooled = vectors.new_zeros(*is_token.shape, self.config.hidden_size), None
        for rows in _of_one_length(is_token.sum(1)):
            inputs = {
                name: tensor[rows][is_token[rows]].unflatten(0, (len(rows), -1)) for name, tensor in given.items()
            }
            outputs = self.session.run(None, {one.name: inputs[one.name].numpy() for one in self.session.get_inputs()})
            last, *logits = map(torch.from_numpy, outputs)
            among, places = is_token[rows].nonzero(as_tuple=True)
            states[rows[among], places] = last.flatten(0, 1)
            if logits:
                pooled = vectors.new_zeros(len(vectors), *logits[0].shape[1:]) if pooled is None else pooled
                pooled[rows] = logits[0]
        return ModelOutput(last_hidden_state=states, hidden_states=(states,), attentions=None, logits=pooled)

    def get_input_embeddings(self) -> nn.Module:
        return self.words

    def extra_repr(self) -> str:
        return self.key


class _Exported(nn.Module):
    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, inputs_embeds: Tensor, token_type_ids: Tensor) -> tuple[Tensor, ...]:
        types = {"token_type_ids": token_type_ids} if getattr(self.encoder.config, "type_vocab_size", 0) else {}
        output = self.encoder(inputs_embeds=inputs_embeds, output_hidden_states=True, **types)
        return (output.hidden_states[-1], output.logits) if "logits" in output else (output.last_hidden_state,)


def _start_session(graph: bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    # Its idle threads would spin while torch's work on the heads.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    # On a CPU, that fused kernel takes three times as long as its two parts.
    settings = {"providers": ["CPUExecutionProvider"], "disabled_optimizers": ["SkipLayerNormFusion"]}
    if os.environ["ORT_DISABLE_TELEMETRY"] == "1":
        # For Windows, and for a program that had imported it already.
        onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(graph, options, **settings)


def _of_one_length(lengths: Tensor) -> Iterator[Tensor]:
    for length in filter(None, lengths.unique().tolist()):
        rows = (lengths == length).nonzero().flatten()
        yield from rows.chunk(math.ceil(len(rows) * length / (_TOKENS_AT_ONCE * torch.get_num_threads())))


def _code(encoder: PreTrainedModel) -> list[bytes]:
    """Return the source that shapes the graph: the conversion's, and that of layers from outside the libraries."""
    kinds = {type(module) for module in encoder.modules()}
    own = {Path(inspect.getfile(kind)) for kind in kinds if not kind.__module__.startswith(("torch.", "transformers."))}
    return sorted(file.read_bytes() for file in {*own, Path(__file__), Path(__file__).with_name("int8_graph.py")})


def _export(encoder: PreTrainedModel) -> bytes:
    """Return the encoder as a serialized ONNX graph, with int8 weights."""
    from framesem.models.int8_graph import quantize

    logger.warning("Converting a %s encoder for the fast path. This happens once.", encoder.config.model_type)
    ids = torch.zeros(3, 7, dtype=torch.long)
    example = encoder.get_input_embeddings()(ids).detach(), ids
    sizes = [{0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}] * len(example)
    with _silence():
        encoder.set_attn_implementation("eager")
        try:
            program: Any = torch.onnx.export(_Exported(encoder).eval(), example, dynamic_shapes=sizes, verbose=False)
        except torch.onnx.OnnxExporterError:
            raise InputError(f"A {encoder.config.model_type} encoder cannot take the fast path.") from None
    quantize(graph := program.model_proto)
    return graph.SerializeToString()


@contextmanager
def _silence() -> Iterator[None]:
    """Hide the exporter's logs and warnings, on which a user cannot act."""
    logging.disable(logging.WARNING)
    # It logs to the root, which would configure logging for the whole program if it had no handler.
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"), quiet_loading():
            yield
    finally:
        logging.root.removeHandler(placeholder)
        logging.disable(logging.NOTSET)
