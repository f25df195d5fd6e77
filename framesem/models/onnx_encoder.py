"""The fast path for CPUs: encoders run by ONNX Runtime, with int8 weights. The small heads stay in torch."""

import inspect
import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib.metadata import version
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import ModelOutput

from framesem.models.stored_results import digest
from modeling_frames.errors import InputError
from modeling_frames.hub_files import quiet_loading
from modeling_frames.pretrained import CheckedModel
from modeling_frames.weight_updates import checksum
from modeling_frames.writing import writing_atomically

logger = logging.getLogger(__name__)

# For each thread. More would leave its cache.
_TOKENS_AT_ONCE = 256


def check_fast(device: str | int | torch.device | None, dtype: str | torch.dtype) -> None:
    if not all(map(find_spec, ("onnx", "onnxruntime", "onnxscript"))):
        raise InputError('The fast path needs ONNX Runtime. Install framesem with its extra: pip install ".[fast]"')
    if (device not in (None, -1) and torch.device(device).type != "cpu") or dtype not in ("auto", torch.float32):
        raise InputError("The fast path is for a CPU, in its own precision. Give no other device or dtype with it.")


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
    """One of transformers' own. Their heads differ in what they read, so the graph takes in the head too."""
    whole = OnnxEncoder(model.float())
    model.set_submodule(model.base_model_prefix, whole)
    vars(model).update(forward=whole.forward, is_fast=True)


class OnnxEncoder(nn.Module):
    """Stands for an encoder, with or without a classifier's pooling. It keeps the word vectors, which heads read."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        import onnxruntime

        super().__init__()
        # A copy, or the whole file of weights would stay mapped.
        self.config, self.words = encoder.config, deepcopy(encoder.get_input_embeddings())
        libraries = map(version, ("onnxruntime", "torch", "transformers"))
        words = encoder.get_input_embeddings().weight
        weights = {name: one for name, one in encoder.state_dict(keep_vars=True).items() if one is not words}
        self.key = digest(checksum(weights), self.config.to_json_string(), _code(encoder), *libraries)
        path = cached_assets_path("framesem", "onnx") / f"{self.key}.onnx"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _export(encoder, path)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Its idle threads would spin while torch's work on the heads.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        # On a CPU, that fused kernel takes three times as long as its two parts.
        settings = {"providers": ["CPUExecutionProvider"], "disabled_optimizers": ["SkipLayerNormFusion"]}
        try:
            self.session = onnxruntime.InferenceSession(path, options, **settings)
        except Exception as error:  # Its errors share no other base.
            raise InputError(f"Cannot load {path}: {error} It is safe to delete.") from None

    def forward(
        self,
        input_ids: Tensor | None = None,
        *,
        attention_mask: Tensor,
        token_type_ids: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        **_: Any,
    ) -> ModelOutput:
        """Rows of one length run together, with no padding. So each has the same answer, to the bit, in any batch."""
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
        return ModelOutput(last_hidden_state=states, hidden_states=(states,), logits=pooled)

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


def _of_one_length(lengths: Tensor) -> Iterator[Tensor]:
    for length in filter(None, lengths.unique().tolist()):
        rows = (lengths == length).nonzero().flatten()
        yield from rows.chunk(math.ceil(len(rows) * length / (_TOKENS_AT_ONCE * torch.get_num_threads())))


def _code(encoder: PreTrainedModel) -> list[bytes]:
    """Whatever makes the graph: this folder, and the layers that are not torch's or transformers' own."""
    kinds = {type(module) for module in encoder.modules()}
    own = {Path(inspect.getfile(kind)) for kind in kinds if not kind.__module__.startswith(("torch.", "transformers."))}
    return sorted(file.read_bytes() for file in {*own, *Path(__file__).parent.glob("*.py")})


def _export(encoder: PreTrainedModel, path: Path) -> None:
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
    with writing_atomically(path) as partial:
        partial.write_bytes(graph.SerializeToString())


@contextmanager
def _silence() -> Iterator[None]:
    """The exporter's advice is for us, not for the user."""
    logging.disable(logging.WARNING)
    # It logs to the root, which would configure logging for the whole program if it had no handler.
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"), quiet_loading():
            yield
    finally:
        logging.root.removeHandler(placeholder)
        logging.disable(logging.NOTSET)
