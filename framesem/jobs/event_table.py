"""Who did what to whom, as a table with a row for each event."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, Self

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import perspectives_and_heirs
from frame_parsing.records import Event, sentence_finder, spanned_text
from modeling_frames.errors import InputError

if TYPE_CHECKING:
    import pandas

    from frame_parsing.frame_parser import FrameParser

EVENT_COLUMNS = ("sentence", "verb", "agent", "patient", "negated", "modal", "time", "place", "frame", "score")
# An event takes its frame from the one on the same word.
EVENT_LAYERS = ("frames", "events")

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class EventFilter:
    """Keeps an event that has one of the `frames`, if there are any, and one of the `verbs`, if there are any."""

    frames: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    min_score: float = 0.0

    @classmethod
    def of(cls, frame: Names, related: bool, verb: Names, min_score: float) -> Self:
        frames = _listed(frame)
        if related and not frames:
            raise InputError("Related frames were asked for, but no frame. Name one, such as Commerce_buy.")
        if not 0 <= min_score <= 1:
            raise InputError(f"The minimum score must be from 0 to 1, not {min_score}.")
        for name in list(frames):
            Lexicon.load().frame_id(name)
            frames += perspectives_and_heirs(name, Lexicon.load()) if related else []
        return cls(tuple(sorted(set(frames))), tuple(map(_plain, _listed(verb))), min_score)

    def keeps(self, event: Event) -> bool:
        spellings = (event.lemma, event.target_text, event.roleset or event.lemma)
        # PropBank also marks the noun of "the plan", which by itself tells of nobody.
        is_bare_mention = event.pos in ("NOUN", "PROPN", "ADJ") and not event.arguments
        return (
            not (event.is_auxiliary or is_bare_mention)
            and (not self.frames or event.frame in self.frames)
            and (not self.verbs or any(_plain(spelling) in self.verbs for spelling in spellings))
            and (event.score is None or event.score >= self.min_score)
        )


def event_table(
    texts: str | Annotation | Iterable[str | Annotation | None],
    *,
    frame: Names = None,
    related: bool = False,
    verb: Names = None,
    min_score: float = 0.0,
    parser: "FrameParser | None" = None,
) -> "pandas.DataFrame":
    """Who did what to whom, with a row for each event. docs/who-did-what.md describes the rows and columns.

    A row has the index of its text: the label in a Series, or else the position.

    Args:
        texts: Texts, or annotations that have events. A missing text has no events.
        frame: Keep the events of this FrameNet frame, or of any of several.
        related: Also keep the frame's other perspectives and its children, so that "sold" is found with "bought".
        verb: Keep the events with this lemma, spelling or roleset, or with any of several.
        min_score: Leave out the events that score less.
        parser: The default is the bundled one, loaded for this call.

    Example:
        >>> from framesem import event_table
        >>> event_table("The mill was not sold by Acme.")[["verb", "agent", "patient", "negated"]]
           verb agent   patient  negated
        0  sell  Acme  The mill     True
    """
    import pandas

    if isinstance(texts, pandas.DataFrame | Mapping):
        raise InputError('This is a whole table. Give the column of its texts, as in event_table(news["text"]).')
    wanted = EventFilter.of(frame, related, verb, min_score)
    texts = [texts] if isinstance(texts, str | Annotation) else texts
    column = texts if isinstance(texts, pandas.Series) else pandas.Series(list(texts), dtype=object)
    items = ("" if is_missing else item for item, is_missing in zip(column, column.isna(), strict=True))
    found = [
        (position, row)
        for position, annotation in enumerate(_annotated(items, parser))
        for row in event_rows(annotation, wanted)
    ]
    index = column.index.take([position for position, _ in found])
    table = pandas.DataFrame([row for _, row in found], index=index, columns=list(EVENT_COLUMNS))
    # A column that happens to be empty must still be one of texts.
    return table.astype(dict.fromkeys(EVENT_COLUMNS, pandas.StringDtype()) | {"negated": bool, "score": float})


def event_rows(annotation: Annotation, wanted: EventFilter) -> list[dict[str, Any]]:
    sentence_of = sentence_finder(annotation)

    def said(event: Event, label: str) -> str | None:
        fillers = (spanned_text(annotation.text, found.spans) for found in event.arguments if found.label == label)
        return "; ".join(fillers) or None

    return [
        {
            "sentence": annotation.text[slice(*sentence_of(event.target[0][0])[1])],
            "verb": event.lemma,
            "agent": event.agent,
            "patient": event.patient,
            "negated": event.negated,
            "modal": event.modal,
            "time": said(event, "ARGM-TMP"),
            "place": said(event, "ARGM-LOC"),
            "frame": event.frame,
            "score": event.score,
        }
        for event in filter(wanted.keeps, annotation.events)
    ]


def shown_cell(value: str | float | bool | None) -> str:
    """A cell as people read it."""
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return printable(value) if isinstance(value, str) else f"{value:.2f}"


def _annotated(items: Iterable[Any], parser: "FrameParser | None") -> Iterator[Annotation]:
    for is_annotated, run in groupby(items, key=lambda item: isinstance(item, Annotation)):
        if is_annotated:
            yield from map(_having_events, run)
        else:
            from frame_parsing.frame_parser import FrameParser

            parser = parser or FrameParser.from_pretrained()
            yield from parser.parse_stream(run, layers=EVENT_LAYERS)


def _having_events(annotation: Annotation) -> Annotation:
    if not annotation.events and "events" not in annotation.layers:
        raise InputError("An annotation was made without the events layer. Give its text instead.")
    return annotation


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [] if names is None else list(names)


def _plain(verb: str) -> str:
    return " ".join(verb.lower().replace("_", " ").split())
