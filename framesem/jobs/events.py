"""The job `events`: who did what to whom, as a table with a row for each event."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from pydantic import model_validator

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import perspectives_and_heirs
from frame_parsing.records import Event, sentence_finder, spanned_text
from frame_parsing.text.limits import check_text
from framesem.jobs.parse import ParserJob, ParserOptions
from framesem.jobs.schema import Names, Result
from framesem.models.examples import NEWS
from modeling_frames.errors import InputError

# An event takes its frame from the one on the same word.
_LAYERS = ("frames", "events")


class EventOptions(ParserOptions):
    frame: Names = ()
    """Keep the events of these FrameNet frames."""
    related: bool = False
    """Also keep the frames' other perspectives and their children, so that "sold" is found with "bought"."""
    verb: Names = ()
    """Keep the events with these lemmas, spellings or rolesets."""

    @model_validator(mode="after")
    def _frames_exist(self) -> Self:
        if self.related and not self.frame:
            raise InputError("Related frames were asked for, but no frame. Name one, such as Commerce_buy.")
        for name in self.frame:
            Lexicon.load().frame_id(name)
        return self

    @cached_property
    def _frames(self) -> set[str]:
        relatives = (perspectives_and_heirs(name, Lexicon.load()) for name in self.frame if self.related)
        return set(self.frame).union(*relatives)

    def keeps(self, event: Event) -> bool:
        spellings = map(_plain, (event.lemma, event.target_text, event.roleset or event.lemma))
        # PropBank also marks the noun of "the plan", which by itself tells of nobody.
        is_bare_mention = event.pos in ("NOUN", "PROPN", "ADJ") and not event.arguments
        return (
            not (event.is_auxiliary or is_bare_mention)
            and (not self.frame or event.frame in self._frames)
            and (not self.verb or not set(spellings).isdisjoint(map(_plain, self.verb)))
            and (event.score is None or event.score >= self.min_score)
        )


class EventRow(Result):
    """The columns of the table, in order. `event_rows` fills them."""

    sentence: str
    verb: str
    agent: str | None
    patient: str | None
    negated: bool
    modal: str | None
    time: str | None
    place: str | None
    frame: str | None
    score: float | None


EVENT_COLUMNS = tuple(EventRow.__annotations__)


def event_rows(annotation: Annotation, options: EventOptions) -> list[EventRow]:
    """Return a row for each event of an annotation that the options keep."""
    sentence_of = sentence_finder(annotation)

    def argument(event: Event, label: str) -> str | None:
        fillers = (spanned_text(annotation.text, found.spans) for found in event.arguments if found.label == label)
        return "; ".join(fillers) or None

    return [
        EventRow(
            sentence=annotation.text[slice(*sentence_of(event.target[0][0])[1])],
            verb=event.lemma,
            agent=event.agent,
            patient=event.patient,
            negated=event.negated,
            modal=event.modal,
            time=argument(event, "ARGM-TMP"),
            place=argument(event, "ARGM-LOC"),
            frame=event.frame,
            score=event.score,
        )
        for event in filter(options.keeps, annotation.events)
    ]


def shown_cell(value: str | float | bool | None) -> str:
    """Return a cell as people read it."""
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return printable(value) if isinstance(value, str) else f"{value:.2f}"


class Events(Result):
    events: list[EventRow]


class EventsJob(ParserJob[str, EventOptions, Events]):
    """Make a table of who did what to whom, with a row for each event."""

    name = "events"
    example = NEWS[0]

    def validate(self, item: str) -> None:
        check_text(item, "The text")

    def run(self, inputs: Sequence[str], options: EventOptions) -> list[Events]:
        annotations = self.parse(inputs, layers=_LAYERS, sentence_per_line=options.sentence_per_line)
        return [Events(events=event_rows(annotation, options)) for annotation in annotations]


def _plain(verb: str) -> str:
    return " ".join(verb.lower().replace("_", " ").split())
