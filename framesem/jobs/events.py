"""The job `events`: who did what to whom, as a table with a row for each event."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import Annotated, Any, NotRequired, Self

from pydantic import BeforeValidator, model_validator

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.entities.entity_phrases import word_set
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import perspectives_and_heirs
from frame_parsing.records import Event, Span, spanned_text
from frame_parsing.text.limits import check_text
from framesem.events.clauses import Clauses
from framesem.events.date_phrases import read_date
from framesem.events.dates import Dates
from framesem.events.parties import Parties
from framesem.events.selection import narrower_rolesets, tells_of_event
from framesem.events.speakers import Speakers
from framesem.events.status import Status, Statuses
from framesem.jobs.parse import ParserJob, ParserOptions
from framesem.jobs.schema import Input, NameList, Result
from framesem.models.examples import NEWS
from modeling_frames.errors import InputError

# In ISO 8601, once it is validated. Any usual spelling may be given, or a date object.
Day = Annotated[str, BeforeValidator(lambda given: read_date(given).isoformat())]
# The roles of each of a user's own frames.
OwnRoles = Mapping[str, Sequence[str]]
_ROLE_PREFIX = "role_"


class DatedText(Input):
    text: str
    date: NotRequired[Day | None]
    """The day on which the text was written, as in 2024-03-25."""


class EventOptions(ParserOptions):
    date: Day | None = None
    """The day on which the texts were written, for those without a date of their own. "Yesterday" counts from it."""
    frame: NameList = ()
    """Keep the events of these frames."""
    related: bool = False
    """Also keep the events of the same kind, so that "sold" and "acquired" are found with "bought"."""
    verb: NameList = ()
    """Keep the events with these lemmas, spellings or rolesets."""

    @model_validator(mode="after")
    def _related_has_frame(self) -> Self:
        if self.related and not self.frame:
            raise InputError("Related frames were asked for, but no frame. Name one, such as Commerce_buy.")
        return self

    @cached_property
    def _with_relatives(self) -> list[str]:
        """The frames whose relatives are wanted. A user's own have none."""
        return [name for name in self.frame if self.related and name in Lexicon.load().frame_ids]

    @cached_property
    def _frames(self) -> set[str]:
        relatives = (perspectives_and_heirs(name, Lexicon.load()) for name in self._with_relatives)
        return set(self.frame).union(*relatives)

    @cached_property
    def _rolesets(self) -> set[str]:
        return set().union(*(narrower_rolesets(name, Lexicon.load()) for name in self._with_relatives))

    def keeps(self, event: Event) -> bool:
        spellings = map(_plain, (event.lemma, event.target_text, event.roleset or event.lemma))
        return (
            (not self.frame or event.frame in self._frames or event.roleset in self._rolesets)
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
    agent_name: str | None
    patient_name: str | None
    third_party: str | None
    third_party_name: str | None
    third_party_role: str | None
    amount: str | None
    status: Status
    said_by: str | None
    event_date: str | None
    verb_start: int
    verb_end: int
    agent_start: int | None
    agent_end: int | None
    patient_start: int | None
    patient_end: int | None
    third_party_start: int | None
    third_party_end: int | None
    amount_start: int | None
    amount_end: int | None


# People see these in other cells: names for the parties, `status`, and "when".
_HIDDEN = word_set("sentence agent patient third_party third_party_name third_party_role negated modal time event_date")
EVENT_COLUMNS = tuple(EventRow.__annotations__)


def event_rows(
    annotation: Annotation, options: EventOptions, written_on: str | None = None, own_roles: OwnRoles | None = None
) -> list[EventRow]:
    """Return a row for each event of an annotation that the options keep. `written_on` is its date in ISO 8601."""
    clauses, today = Clauses(annotation), written_on or options.date
    own_roles = own_roles or {}
    own_frames = {
        (frame.frame, offset): frame
        for frame in annotation.frames
        if frame.frame in own_roles
        for offset in range(*frame.target[0])
    }
    statuses, speakers, parties = Statuses(clauses), Speakers(clauses), Parties(clauses)
    dates = Dates(clauses, statuses, date.fromisoformat(today) if today else None)

    def words(span: Span | None) -> str | None:
        return span and annotation.text[slice(*span)]

    def name(span: Span | None) -> str | None:
        return span and clauses.names.of(span)

    def argument(event: Event, label: str) -> str | None:
        fillers = (spanned_text(annotation.text, found.spans) for found in event.arguments if found.label == label)
        return "; ".join(fillers) or None

    def own_cells(event: Event) -> Any:
        cells: dict[str, list[str]] = {column: [] for column in role_columns(own_roles)}
        if frame := own_frames.get((event.frame or "", event.target[0][0])):
            for element in frame.elements:
                cells[_ROLE_PREFIX + element.role.lower()].append(spanned_text(annotation.text, element.spans))
        return {column: "; ".join(fillers) or None for column, fillers in cells.items()}

    def row(event: Event) -> EventRow:
        word, amount = clauses.word_of(event), parties.amount(event)
        third_party, role = parties.third_party(event) or (None, None)
        status = statuses.status(word)
        spans = {
            "verb": event.target[0],
            "agent": event.agent_span,
            "patient": event.patient_span,
            "third_party": third_party,
            "amount": amount,
        }
        offsets = {
            f"{column}_{side}": span and span[place]
            for column, span in spans.items()
            for place, side in enumerate(["start", "end"])
        }
        return EventRow(
            sentence=annotation.text[slice(*clauses.sentence_of(event.target[0][0])[1])],
            verb=event.lemma,
            agent=event.agent,
            patient=event.patient,
            negated=event.negated,
            modal=event.modal,
            time=argument(event, "ARGM-TMP"),
            place=argument(event, "ARGM-LOC"),
            frame=event.frame,
            score=event.score,
            agent_name=name(parties.doer(event)) or event.agent,
            patient_name=name(parties.undergoer(event)) or event.patient,
            third_party=words(third_party),
            third_party_name=name(third_party),
            third_party_role=role,
            amount=words(amount),
            status="planned" if status == "fact" and dates.is_scheduled(word) else status,
            said_by=speakers.said_by(word),
            event_date=dates.event_date(word),
            **offsets,  # type: ignore[typeddict-item]
        )

    return [
        row(event) | own_cells(event)
        for event in filter(options.keeps, annotation.events)
        if event.frame in own_roles or tells_of_event(clauses, event)
    ]


def role_columns(own_roles: OwnRoles) -> list[str]:
    """Return the columns that follow `EVENT_COLUMNS`. Frames share the column of a role that they both have."""
    return list(dict.fromkeys(_ROLE_PREFIX + role.lower() for roles in own_roles.values() for role in roles))


def shown_table(rows: Sequence[Mapping[str, Any]]) -> list[list[str]]:
    """Return a header and the rows as people read them: with names, without offsets, and with no empty column."""
    cells = list(map(_shown_cells, rows))
    header = [name for name in cells[0] if any(of_row[name] for of_row in cells)]
    return [header, *([printable(of_row[name]) for name in header] for of_row in cells)]


def _shown_cells(row: Mapping[str, Any]) -> dict[str, str]:
    """Return each column that is not hidden, by its heading. The parties come first, and the score last."""
    cells = {name: cell for name, cell in row.items() if name not in _HIDDEN and not name.endswith(("_start", "_end"))}
    roles = {
        name.removeprefix(_ROLE_PREFIX): cells.pop(name)
        for name in row
        if name.startswith(_ROLE_PREFIX) and name in cells
    }
    first = {
        "verb": cells.pop("verb"),
        "agent": cells.pop("agent_name"),
        "patient": cells.pop("patient_name"),
        "third party": row["third_party"] and _with_role(row["third_party_name"], row["third_party_role"]),
    }
    last = {
        "when": row["event_date"] or row["time"],
        **{name: cells.pop(name) for name in ("place", "frame", "score")},
        "roles": "; ".join(f"{name}: {cell}" for name, cell in roles.items() if cell),
    }
    if row["amount"] == row["patient_name"]:
        cells["amount"] = None
    return {
        name.replace("_", " "): f"{cell:.2f}" if isinstance(cell, float) else str(cell or "")
        for name, cell in (first | cells | last).items()
    }


def _with_role(name: str, role: str | None) -> str:
    return f"{name} ({role.lower().replace('_', ' ')})" if role else name


class Events(Result):
    events: list[EventRow]


class EventsJob(ParserJob[str | DatedText, EventOptions, Events]):
    """Make a table of who did what to whom, with a row for each event."""

    name = "events"
    example = NEWS[0]

    def validate(self, item: str | DatedText) -> None:
        check_text(_text_of(item), "The text")

    def annotate(self, inputs: Sequence[str | DatedText], options: EventOptions) -> Iterator[Annotation]:
        """Parse for every layer that the parser has. Asking for events makes one that lacks them say so."""
        layers = sorted({*self.model.layers, "events"})
        return self.parse(list(map(_text_of, inputs)), layers=layers, sentence_per_line=options.sentence_per_line)

    def own_roles(self, options: EventOptions) -> OwnRoles:
        """Return the roles of the own frames that the options keep. A frame that the parser lacks is an error."""
        lexicon, _ = self.inventories
        frames = map(lexicon.frame_id, options.frame or lexicon.own_frames)
        roles = {lexicon.frames[frame]: lexicon.roles_of_frame[frame] for frame in frames}
        return {name: [lexicon.roles[i].name for i in ids] for name, ids in roles.items() if name in lexicon.own_frames}

    def run(self, inputs: Sequence[str | DatedText], options: EventOptions) -> list[Events]:
        own = self.own_roles(options)
        return [
            Events(events=event_rows(annotation, options, None if isinstance(item, str) else item.get("date"), own))
            for annotation, item in zip(self.annotate(inputs, options), inputs, strict=True)
        ]


def _text_of(item: str | DatedText) -> str:
    return item if isinstance(item, str) else item["text"]


def _plain(verb: str) -> str:
    return " ".join(verb.lower().replace("_", " ").split())
