"""The server's routes: what each takes, and how it answers. A result is the one that its command prints as JSON."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import signature
from typing import Annotated, Any, NamedTuple, get_args

from transformers import Pipeline

from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import source_text
from framesem.jobs.event_table import EVENT_LAYERS, EventFilter, event_rows
from framesem.matching.decisions import Decision
from framesem.models.examples import CLAIMS, NEWS, PAIRS, QUESTIONS, TEXTS
from modeling_frames.errors import InputError, located

Result = dict[str, Any]

# A few requests hold texts of all lengths, so on a CPU one large batch of them would be half padding.
_PAIRS_AT_ONCE_ON_CPU = 8


class Route(NamedTuple):
    """`answer` takes a model and the inputs. The route has its name, its docstring and its keyword parameters."""

    answer: Callable[..., Iterable[Result]]
    shapes: Sequence[Any]  # an example of each shape that an input may have
    result: Mapping[str, type]  # the fields that every result has

    @property
    def name(self) -> str:
        return self.answer.__name__

    @property
    def parameters(self) -> dict[str, tuple[Any, ...]]:
        """The type and the description of each."""
        keywords = (one for one in signature(self.answer).parameters.values() if one.kind is one.KEYWORD_ONLY)
        return {one.name: get_args(one.annotation) for one in keywords}

    @property
    def form(self) -> dict[str, Any]:
        """As the Endpoint's handler knows a model's requests."""
        kinds = {name: (get_args(kind) or [kind])[0].__name__ for name, (kind, _) in self.parameters.items()}
        return {"shapes": self.shapes, "parameters": kinds}


_Lines = Annotated[bool, "Each line is one sentence already."]
_MinScore = Annotated[float, "Leave out what scores less."]


def parse(
    pipeline: Pipeline,
    texts: list[str],
    *,
    layers: Annotated[list | None, "Any of frames, syntax and events. The default is all."] = None,
    min_score: _MinScore = 0.0,
    sentence_per_line: _Lines = False,
) -> Iterable[Result]:
    """Find the frames, events and syntax of English text."""
    annotations = pipeline.model.parse(texts, layers=layers, min_score=min_score, sentence_per_line=sentence_per_line)
    return (annotation.to_dict() for annotation in annotations)


def events(
    pipeline: Pipeline,
    texts: list[str],
    *,
    frame: Annotated[list | None, "Keep the events of these FrameNet frames."] = None,
    related: Annotated[bool, "And of their other perspectives and their children."] = False,
    verb: Annotated[list | None, "Keep the events of these lemmas or rolesets."] = None,
    min_score: _MinScore = 0.0,
    sentence_per_line: _Lines = False,
) -> Iterable[Result]:
    """List who did what to whom, with a row for each event."""
    wanted = EventFilter.of(frame, related, verb, min_score)
    annotations = pipeline.model.parse(texts, layers=EVENT_LAYERS, sentence_per_line=sentence_per_line)
    return ({"events": event_rows(annotation, wanted)} for annotation in annotations)


def match(
    pipeline: Pipeline,
    inputs: list[Any],
    *,
    threshold: Annotated[float | None, "The least score of a match. Without one, the likeliest label wins."] = None,
    positive_label: Annotated[str | None, "The label that means a match, if that is not plain."] = None,
    explain: Annotated[bool, "Add the differences, the aligned frames and their weights."] = False,
) -> Iterable[Result]:
    """Say how two sentences are related."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"The threshold must be a number from 0 to 1, not {threshold}.")
    config = pipeline.model.config
    decision = Decision.of(config, positive_label, threshold)
    takes_pairs = isinstance(inputs[0], dict) if config.takes_pairs is None else config.takes_pairs
    for number, item in enumerate(inputs, 1):
        if isinstance(item, dict) != takes_pairs:
            raise InputError(f"Input {number} must be {'a pair of texts' if takes_pairs else 'one text, as a string'}.")
    batch_size = _PAIRS_AT_ONCE_ON_CPU if pipeline.device.type == "cpu" else None
    return map(decision.result, pipeline(inputs, top_k=None, explain=explain, batch_size=batch_size))


def check(
    checker: Pipeline,
    claims: list[dict[str, Any]],
    *,
    threshold: Annotated[float | None, "The least score of a supported sentence. The default is 0.5."] = None,
) -> Iterable[Result]:
    """Say whether a source, or a list of passages, supports a claim, and where."""
    for number, row in enumerate(claims, 1):
        with located(f"Input {number}"):
            source_text(row["source"])
            claim_sentences(row["claim"])
    return checker(claims, threshold=threshold)


def answer(
    pipeline: Pipeline,
    questions: list[dict[str, Any]],
    *,
    explain: Annotated[bool, "Add the evidence, and the frames that the texts share."] = False,
    min_score: Annotated[float, "Mark an answer that scores less as unsure."] = 0.0,
) -> Iterable[Result]:
    """Choose the option that answers a question about a passage."""
    for number, row in enumerate(questions, 1):
        with located(f"Input {number}"):
            pipeline.processor.question_featurizer().room(row["question"], row["choices"])
    # The parser is faster on many texts at once.
    pipeline.processor.annotate(
        text for row in questions for text in (row["passage"], row["question"], *row["choices"])
    )
    answers = pipeline(questions, explain=explain, min_score=min_score)
    return (found | {"scores": [round(score, 6) for score in found["scores"]]} for found in answers)


_PASSAGES = {"source": ["Helen runs the finance team.", "The board met in May."], "claim": "The board met in June."}
_VERDICT = {"label": str, "score": float, "evidence": list, "differences": list, "sentences": list}

PARSING = [
    Route(parse, TEXTS[:1], {"version": int, "text": str, "sentences": list}),
    Route(events, [NEWS[0]["text"]], {"events": list}),
]
MATCHING = [
    Route(match, [PAIRS[0], TEXTS[0]], {"label": str, "score": float, "scores": dict}),
    Route(check, [CLAIMS[0], _PASSAGES], _VERDICT),
]
READING = [Route(answer, QUESTIONS[:1], {"index": int, "answer": str, "scores": list})]
