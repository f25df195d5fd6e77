"""The table of tasks. Commands, loading, export, the fast path, the demo, the handler and the server read it.

It names code as `module:name`, for `pkgutil.resolve_name`, so that reading it imports nothing slow.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from framesem.models import examples

CARDS = Path(__file__).parents[2] / "model_cards"


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str  # as `transformers.pipeline` knows it
    model_type: str  # in its models' configs
    purpose: str
    model_class: str
    processor_class: str | None = "processors:FrameProcessor"
    pipeline_class: str
    batch_size: int
    loader: str = "framesem.models.loading:load_model"
    base_weights: str = ""  # gives what a bundled model takes from its backbone
    encoder: str  # the submodule that the fast path replaces
    bundled: Sequence[str]
    commands: Mapping[str, str]  # the module of each, and its default model
    columns: Sequence[str]  # of a result
    examples: Callable[[Mapping[str, Any]], list[list[Any]]]  # for a config, some inputs of each shape that it takes
    parameters: Mapping[str, type]  # that a request may give
    defaults: Mapping[str, object] = field(default_factory=dict)  # where a request's differ from the pipeline's
    widget: Callable[[Any, Any], dict[str, Any]]  # an example and its answer, as the Hub shows them
    tags: tuple[str, str]  # the Hub's nearest task, and our own
    card: Path  # sets `summary`, `limits` and `citation` for the card's template
    demo_tabs: str
    routes: str = ""  # of the server; like a tab, each has the name and the model of a command


PARSING = Task(
    name="frame-parsing",
    model_type="frame_parser",
    purpose="finds frames and syntax",
    model_class="frame_parsing.hub_parser:FrameParserModel",
    processor_class=None,
    pipeline_class="frame_parsing.hub_parser:FrameParserPipeline",
    batch_size=256,
    loader="framesem.models.loading:load_parser",
    encoder="encoder",
    bundled=["parser"],
    commands={"framesem.cli.parse": "parser", "framesem.cli.events": "parser"},
    columns=["version", "text", "sentences", "layers", "words", "frames", "events"],
    examples=lambda _: [examples.TEXTS],
    parameters={"min_score": float, "sentence_per_line": bool, "layers": list},
    widget=examples.parsed,
    tags=("token-classification", "frame-semantic-parsing"),
    card=CARDS / "tasks/parsing.jinja",
    demo_tabs="framesem.demo.tabs:PARSING",
    routes="framesem.serving.routes:PARSING",
)
MATCHING = Task(
    name="text-classification",
    model_type="fmsr",
    purpose="matches sentences",
    model_class="modeling_fmsr:FMSRForSequenceClassification",
    pipeline_class="modeling_fmsr:FMSRPipeline",
    batch_size=32,
    base_weights="modeling_fmsr.starting_fmsr:base_weights",
    encoder="fmsr.encoder",
    bundled=["fmsr-nli", "fmsr-same", "fmsr-qqp"],
    commands={
        "framesem.cli.match": "fmsr-nli",
        "framesem.cli.check": "fmsr-nli",
        "framesem.cli.dedupe": "fmsr-same",
    },
    columns=["label", "score", "scores", "truncated", "unreadable", "explanation"],
    examples=examples.pairs_or_texts,
    parameters={"top_k": int, "function_to_apply": str, "explain": bool},
    defaults={"top_k": None},
    widget=examples.matched,
    tags=("text-classification", "fmsr"),
    card=CARDS / "tasks/matching.jinja",
    demo_tabs="framesem.demo.tabs:MATCHING",
    routes="framesem.serving.routes:MATCHING",
)
READING = Task(
    name="multiple-choice",
    model_type="ssmrc",
    purpose="answers questions",
    model_class="modeling_ssmrc:SSMRCForMultipleChoice",
    pipeline_class="modeling_ssmrc:SSMRCPipeline",
    batch_size=4,
    loader="framesem.models.loading:load_reader",
    base_weights="modeling_ssmrc.starting_ssmrc:base_weights",
    encoder="ssmrc.backbone",
    bundled=["ssmrc-mctest"],
    commands={"framesem.cli.answer": "ssmrc-mctest"},
    columns=["index", "answer", "scores", "truncated", "explanation"],
    examples=lambda _: [examples.QUESTIONS],
    parameters={"top_k": int, "explain": bool, "min_score": float},
    widget=examples.answered,
    tags=("multiple-choice", "ssmrc"),
    card=CARDS / "tasks/reading.jinja",
    demo_tabs="framesem.demo.tabs:READING",
    routes="framesem.serving.routes:READING",
)
TASKS = {task.model_type: task for task in (PARSING, MATCHING, READING)}


def request_form(config: Mapping[str, Any]) -> dict[str, Any]:
    """What the handler, which ships without this table, must know of a model's requests."""
    task = TASKS[config["model_type"]]
    shapes = [inputs[0] for inputs in task.examples(config)]
    parameters = {name: kind.__name__ for name, kind in task.parameters.items()}
    return {"task": task.name, "shapes": shapes, "parameters": parameters, "defaults": dict(task.defaults)}
