"""Model cards, from model_cards/template.jinja. What a user named or typed goes into one as plain text."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from transformers import Pipeline

from framesem.hub.licenses import origin_of
from framesem.hub.terms import Terms
from framesem.models.bundled import CARDS
from framesem.models.examples import pairs_or_texts
from framesem.models.kinds import KINDS
from modeling_frames.writing import write_text, writing_atomically

_NAME_IN_SNIPPET = re.compile(rb'^repo = ".*"(?=  # a Hub id or a folder\r?$)', re.MULTILINE)


class CardScore(NamedTuple):
    """One score of a model, as a fraction. `dataset` is a Hub id or a file's name."""

    dataset: str
    split: str
    metric: str
    value: float
    baseline: float | None = None
    config: str | None = None
    rows: int | None = None
    overlap: int = 0  # rows whose texts are also those of a training row


@dataclass
class Facts:
    """What a card says that the model itself cannot tell. `sections` are Markdown, to replace the template's own."""

    name: str
    base_model: str | None = None
    license: str = "other"
    is_bundled: bool = False
    datasets: list[str] = field(default_factory=list)
    results: list[CardScore] = field(default_factory=list)
    is_baseline_trained: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)


def make_card(pipeline: Pipeline, facts: Facts, examples: list[dict[str, Any]] | None = None) -> ModelCard:
    """Fill in the template for a model. `examples` are the widget's; by default the pipeline answers them now."""
    kind = KINDS[pipeline.model.config.model_type]()
    task_tag, own_tag = kind.tags
    results = [_for_the_index(row, task_tag) for row in facts.results]
    terms = _terms(pipeline, facts)
    data = ModelCardData(
        language="en",
        **terms.card_data(),  # type: ignore[arg-type]
        library_name="transformers",
        pipeline_tag=task_tag,
        base_model=facts.base_model or pipeline.model.config.encoder_config.name_or_path or None,
        datasets=facts.datasets or None,
        tags=["framesem", "framenet", own_tag],
        model_name=facts.name if results else None,
        eval_results=results or None,
        widget=examples or widget(pipeline),
    )
    return ModelCard.from_template(
        data,
        template_str="".join(part.read_text(encoding="utf-8") for part in (kind.card, CARDS / "template.jinja")),
        facts=facts,
        terms=terms.statements(),
        task=pipeline.task,
        config=pipeline.model.config,
        max_length=pipeline.processor and pipeline.processor.max_length,
        repo=json.dumps(facts.name),
        example=json.dumps(kind.examples(pipeline.model.config.to_dict())[0][0], indent=4),
        text=_as_text,
    )


def widget(pipeline: Pipeline) -> list[dict[str, Any]] | None:
    """Return a matcher's answers to our examples, for the Hub's widget. It cannot show a parser's or a reader's."""
    if pipeline.task != "text-classification":
        return None
    shown = []
    for example in pairs_or_texts(pipeline.model.config.to_dict())[0]:
        # The widget has one box, so the title shows both texts of a pair.
        texts = (
            {"text": example}
            if isinstance(example, str)
            else {"example_title": " / ".join(example.values()), **example}
        )
        (ranked,) = pipeline([example], top_k=None)
        shown.append(texts | {"output": [{"label": row["label"], "score": round(row["score"], 3)} for row in ranked]})
    return shown


def write_card(folder: Path, pipeline: Pipeline, facts: Facts) -> None:
    card = make_card(pipeline, facts)
    with writing_atomically(folder / "README.md") as partial:
        card.save(partial)


def write_terms(folder: Path, pipeline: Pipeline, facts: Facts) -> None:
    for name, text in _terms(pipeline, facts).files().items():
        write_text(folder / name, text)


def rename_in_card(folder: Path, name: str) -> None:
    """Make the usage snippet load `name`. The rest may be the user's own writing, and stays."""
    path = folder / "README.md"
    path.write_bytes(_NAME_IN_SNIPPET.sub(lambda _: f"repo = {json.dumps(name)}".encode(), path.read_bytes()))


def _terms(pipeline: Pipeline, facts: Facts) -> Terms:
    return Terms(facts.license, origin_of(pipeline.model.config), facts.is_bundled)


def _for_the_index(row: CardScore, task: str) -> EvalResult:
    # The Hub wants a data set's type in the form of an id.
    as_id = re.sub(r"[^\w./-]+", "-", row.dataset, flags=re.ASCII)
    where = {"dataset_config": row.config, "dataset_split": row.split}
    return EvalResult(task, as_id, row.dataset, row.metric, round(row.value, 4), **where)  # type: ignore[arg-type]


def _as_text(value: Any) -> str:
    """Return Markdown that shows the value as it is, in one line."""
    line = " ".join(str(value).split())
    # An underscore within a word is no emphasis, and a web address needs its colon or its "www." to become a link.
    return re.sub(r"[\\`*<>\[\]|&#~$!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", line)
