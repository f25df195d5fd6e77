"""Load the bundled checker, or any NLI model in its place."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoModelForTokenClassification
from transformers.models.auto.modeling_auto import MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING

from framesem.checking.labels import DEFAULT_MODEL, is_checker
from framesem.checking.pipeline import CheckPipeline
from framesem.checking.scorers import Matcher
from framesem.duplicates.embedding import EMBEDDING_MODEL, load_embedder
from framesem.models.bundled import bundled_folder, is_bundled
from framesem.models.loading import build_pipeline, is_ours, stored_config
from framesem.models.onnx_encoder import make_classifier_fast, make_fast
from framesem.runtime import Runtime
from modeling_fmsr.nearby_attention import attend_nearby
from modeling_frames.hub_files import UPDATE_NAME, load_tokenizer, quiet_loading
from modeling_frames.weight_updates import Update


def load_checker(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    embedding_model: str = EMBEDDING_MODEL,
    device: str | int | torch.device | None = None,
    dtype: str | torch.dtype = "auto",
    batch_size: int | None = None,
    fast: bool = False,
    **hub_options: Any,
) -> CheckPipeline:
    """Load a pipeline that checks claims against their sources.

    `model` is the bundled `checker`, or any NLI model, FMSR or a plain cross-encoder. `embedding_model` searches long
    sources, and `batch_size` counts claims. The other arguments are those of `load_pipeline`.
    """
    runtime, parser = Runtime(device, dtype, batch_size, fast), None
    if is_ours(model, **hub_options):
        matcher: Any = build_pipeline(model, runtime, kind="fmsr", **hub_options)
    else:
        matcher = load_matcher(model, runtime, **hub_options)
    if is_checker(matcher.model.config.to_dict()):
        for_parser = {name: option for name, option in hub_options.items() if name != "revision"}
        parser = build_pipeline("parser", runtime, **for_parser).model.parser
    embedder = load_embedder(os.fspath(embedding_model), runtime)
    return CheckPipeline(matcher, embedder, parser=parser, batch_size=batch_size)


def load_matcher(name: str | os.PathLike[str], runtime: Runtime, **hub_options: Any) -> Matcher:
    """Load a checker or a plain cross-encoder. Both are transformers' own classes."""
    labels_tokens = is_checker(stored_config(name, **hub_options))
    folder = bundled_folder(name) if is_bundled(name) else Path(name)
    options = {"trust_remote_code": False, **hub_options}
    with quiet_loading(name):
        if (folder / UPDATE_NAME).exists():
            update, config = Update(folder / UPDATE_NAME), AutoConfig.from_pretrained(folder)
            if is_bundled(name):
                # Whatever is saved from it says so, and keeps its terms.
                config.derived_from = name
            name, options = update.base_name, update.base_options(options)
            model_class = MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING[type(config)]
            model = update.load(
                model_class,
                config,
                lambda: base_weights(update.base_name, options),
                options,
                runtime.torch_dtype,
            )
        else:
            auto_class = AutoModelForTokenClassification if labels_tokens else AutoModelForSequenceClassification
            model = auto_class.from_pretrained(name, dtype=runtime.torch_dtype, **options)
        tokenizer = load_tokenizer(name, **options)
    attend_nearby(model)
    if runtime.fast and labels_tokens:
        make_fast(model, model.base_model_prefix)
    elif runtime.fast:
        make_classifier_fast(model)
    return Matcher(model.to(runtime.torch_device), tokenizer)


def base_weights(name: str, hub_options: Mapping[str, Any]) -> dict[str, Tensor]:
    """Return the weights that a checker takes from its encoder, under the checker's names."""
    encoder = AutoModel.from_pretrained(name, **hub_options)
    return {f"{encoder.base_model_prefix}.{key}": weight for key, weight in encoder.state_dict().items()}
