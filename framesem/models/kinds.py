"""The three kinds of model, with what loading, export and the cards must know of each.

Each kind imports its code only when it is asked for, so that parsing needs none of the task models' packages.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from transformers import Pipeline, PreTrainedModel

from framesem.models import examples
from framesem.models.bundled import CARDS


@dataclass(frozen=True, kw_only=True)
class ModelKind:
    model_type: str  # in its models' configs
    task: str  # as `transformers.pipeline` knows it
    purpose: str
    model_class: type[PreTrainedModel]
    pipeline_class: type[Pipeline]
    batch_size: int
    base_weights: Callable[..., Any] | None = None  # gives what a bundled model takes from its backbone
    encoder: str  # the submodule that the fast path replaces
    examples: Callable[[Mapping[str, Any]], list[list[Any]]]  # for a config, some inputs of each shape that it takes
    parameters: Mapping[str, type]  # that a request to an Inference Endpoint may give
    defaults: Mapping[str, object] = field(default_factory=dict)  # where a request's differ from the pipeline's
    tags: tuple[str, str]  # the Hub's nearest task, and our own
    card: Path  # sets `summary`, `limits` and `citation` for the card's template


def parser_kind() -> ModelKind:
    from frame_parsing.hub_parser import FrameParserModel, FrameParserPipeline

    return ModelKind(
        model_type="frame_parser",
        task="frame-parsing",
        purpose="finds frames and syntax",
        model_class=FrameParserModel,
        pipeline_class=FrameParserPipeline,
        batch_size=256,
        encoder="encoder",
        examples=lambda _: [examples.TEXTS],
        parameters={"min_score": float, "sentence_per_line": bool, "layers": list},
        tags=("token-classification", "frame-semantic-parsing"),
        card=CARDS / "tasks/parsing.jinja",
    )


def matcher_kind() -> ModelKind:
    from modeling_fmsr import FMSRForSequenceClassification, FMSRPipeline, starting_fmsr

    return ModelKind(
        model_type="fmsr",
        task="text-classification",
        purpose="matches sentences",
        model_class=FMSRForSequenceClassification,
        pipeline_class=FMSRPipeline,
        batch_size=32,
        base_weights=starting_fmsr.base_weights,
        encoder="fmsr.encoder",
        examples=examples.pairs_or_texts,
        parameters={"top_k": int, "function_to_apply": str, "explain": bool},
        defaults={"top_k": None},
        tags=("text-classification", "fmsr"),
        card=CARDS / "tasks/matching.jinja",
    )


def reader_kind() -> ModelKind:
    from modeling_ssmrc import SSMRCForMultipleChoice, SSMRCPipeline, starting_ssmrc

    return ModelKind(
        model_type="ssmrc",
        task="multiple-choice",
        purpose="answers questions",
        model_class=SSMRCForMultipleChoice,
        pipeline_class=SSMRCPipeline,
        batch_size=4,
        base_weights=starting_ssmrc.base_weights,
        encoder="ssmrc.backbone",
        examples=lambda _: [examples.QUESTIONS],
        parameters={"top_k": int, "explain": bool, "min_score": float},
        tags=("multiple-choice", "ssmrc"),
        card=CARDS / "tasks/reading.jinja",
    )


KINDS = {"frame_parser": parser_kind, "fmsr": matcher_kind, "ssmrc": reader_kind}


def request_form(config: Mapping[str, Any]) -> dict[str, Any]:
    """Describe a model's requests for the Endpoint's handler, which ships without this module."""
    kind = KINDS[config["model_type"]]()
    shapes = [inputs[0] for inputs in kind.examples(config)]
    parameters = {name: value_type.__name__ for name, value_type in kind.parameters.items()}
    return {"task": kind.task, "shapes": shapes, "parameters": parameters, "defaults": dict(kind.defaults)}
