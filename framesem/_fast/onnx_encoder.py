"""The fast path for CPUs: encoders run by ONNX Runtime, with int8 weights. The small heads stay in torch."""

import logging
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

from framesem._caching.stored_results import digest
from modeling_frames.errors import InputError
from modeling_frames.hub_files import quiet_loading
from modeling_frames.pretrained import CheckedModel
from modeling_frames.weight_updates import checksum
from modeling_frames.writing import writing_atomically

logger = logging.getLogger(__name__)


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


class OnnxEncoder(nn.Module):
    """Stands for an encoder, with or without a classifier's pooling. It keeps the word vectors, which heads read."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        import onnxruntime

        super().__init__()
        # A copy, or the whole file of weights would stay mapped.
        self.config, self.words = encoder.config, deepcopy(encoder.get_input_embeddings())
        libraries = map(version, ("onnxruntime", "torch", "transformers"))
        weights, code = checksum(encoder.state_dict()), Path(__file__).read_bytes()
        self.key = digest(weights, self.config.to_json_string(), code, *libraries)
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
        given = {
            "inputs_embeds": self.words(input_ids) if inputs_embeds is None else inputs_embeds,
            "attention_mask": attention_mask.long(),
            "token_type_ids": torch.zeros_like(attention_mask.long()) if token_type_ids is None else token_type_ids,
        }
        inputs = {wanted.name: given[wanted.name].detach().numpy() for wanted in self.session.get_inputs()}
        states, *pooled = map(torch.from_numpy, self.session.run(None, inputs))
        return ModelOutput(last_hidden_state=states, hidden_states=(states,), logits=pooled[0] if pooled else None)

    def get_input_embeddings(self) -> nn.Module:
        return self.words

    def extra_repr(self) -> str:
        return self.key


class _Exported(nn.Module):
    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> tuple[Tensor, ...]:
        types = {"token_type_ids": token_type_ids} if getattr(self.encoder.config, "type_vocab_size", 0) else {}
        output = self.encoder(
            inputs_embeds=inputs_embeds, attention_mask=attention_mask, output_hidden_states=True, **types
        )
        return (output.hidden_states[-1], output.logits) if "logits" in output else (output.last_hidden_state,)


def _export(encoder: PreTrainedModel, path: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    logger.warning("Converting a %s encoder for the fast path. This happens once.", encoder.config.model_type)
    mask = torch.arange(7).lt(torch.tensor([[7], [5], [3]])).long()
    example = encoder.get_input_embeddings()(mask).detach(), mask, torch.zeros_like(mask)
    sizes = [{0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}] * len(example)
    with _silence():
        encoder.set_attn_implementation("eager")
        try:
            program: Any = torch.onnx.export(_Exported(encoder).eval(), example, dynamic_shapes=sizes, verbose=False)
        except torch.onnx.OnnxExporterError:
            raise InputError(f"A {encoder.config.model_type} encoder cannot take the fast path.") from None
        with writing_atomically(path) as partial:
            # A CPU without VNNI adds two products in 16 bits. Weights of the full range overflow that, with no error.
            settings = {"op_types_to_quantize": ["MatMul"], "per_channel": True, "reduce_range": True}
            quantize_dynamic(program.model_proto, partial, **settings)


@contextmanager
def _silence() -> Iterator[None]:
    """The exporter's and the quantizer's advice is for us, not for the user."""
    logging.disable(logging.WARNING)
    # They log to the root, which would configure logging for the whole program if it had no handler.
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"), quiet_loading():
            yield
    finally:
        logging.root.removeHandler(placeholder)
        logging.disable(logging.NOTSET)
