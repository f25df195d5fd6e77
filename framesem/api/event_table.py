"""The table of events, as a pandas DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any

import pandas

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.own_lexicon import LexiconSource
from framesem.api.calls import split_keywords
from framesem.events.date_phrases import is_day_first, read_date
from framesem.jobs.events import EventOptions, EventRow, EventsJob, event_rows, role_columns
from framesem.jobs.loader import Loader
from framesem.runtime import Runtime
from framesem.tables.cells import is_blank
from modeling_frames.errors import InputError

if TYPE_CHECKING:
    from frame_parsing.frame_parser import FrameParser

_TEXTS_AT_ONCE = 2048
# Any other column is one of texts, even if it happens to be empty.
_DTYPES: dict[object, object] = {
    bool: bool,
    float: float,
    float | None: float,
    int: int,
    int | None: pandas.Int64Dtype(),
}


def event_table(
    texts: str | Annotation | Iterable[str | Annotation | None],
    *,
    date: Any = None,
    parser: "FrameParser | None" = None,
    lexicon: LexiconSource = None,
    **options: Any,
) -> pandas.DataFrame:
    """Return who did what to whom, with a row for each event. docs/who-did-what.md describes the rows and columns.

    A row has the index of its text: the label in a Series, or else the position.

    Args:
        texts: Texts, or annotations that have events. A missing text has no events.
        date: The day on which the texts were written, or one for each text. "Yesterday" counts from it.
        parser: The default is the bundled one, loaded for this call.
        lexicon: A file of your own frames, for that parser. Each of their roles gets a column.
        options: `frame`, `related`, `verb`, `min_score` and `sentence_per_line`, as for the command; and `device`,
            `dtype`, `batch_size` and `fast`.

    Example:
        >>> from framesem import event_table
        >>> event_table("The mill was not sold by Acme.")[["verb", "agent", "patient", "negated"]]
           verb agent   patient  negated
        0  sell  Acme  The mill     True
    """
    if isinstance(texts, pandas.DataFrame | Mapping):
        raise InputError('This is a whole table. Give the column of its texts, as in event_table(news["text"]).')
    runtime, options = split_keywords(options)
    job, chosen = EventsJob(parser, Loader(Runtime(**runtime), lexicon=lexicon)), EventOptions.of(**options)
    own = job.own_roles(chosen)
    columns = EventRow.__annotations__ | dict.fromkeys(role_columns(own), str)
    texts = [texts] if isinstance(texts, str | Annotation) else texts
    column = texts if isinstance(texts, pandas.Series) else pandas.Series(list(texts), dtype=object)
    items = ("" if is_missing else item for item, is_missing in zip(column, column.isna(), strict=True))
    dated = zip(_annotations(items, job, chosen), _days(date, column), strict=True)
    found = [(place, row) for place, (parsed, day) in enumerate(dated) for row in event_rows(parsed, chosen, day, own)]
    index = column.index.take([position for position, _ in found])
    dtypes = {name: _DTYPES.get(kind, pandas.StringDtype()) for name, kind in columns.items()}
    return pandas.DataFrame([row for _, row in found], index=index, columns=list(dtypes)).astype(dtypes)


def _days(given: Any, texts: pandas.Series) -> list[str | None]:
    """Return each text's date in ISO 8601. A Series of dates is matched to the texts by its index."""
    if isinstance(given, pandas.Series) and not given.index.equals(texts.index):
        if not (given.index.is_unique and texts.index.isin(given.index).all()):
            raise InputError("The dates' index does not match the texts'. To pair them in order, give a list of dates.")
        given = given.loc[texts.index]
    cells = list(given) if pandas.api.types.is_list_like(given) else [given] * len(texts)
    if len(cells) != len(texts):
        raise InputError(f"There are {len(texts):,} texts but {len(cells):,} dates. Give one date, or one for each.")
    day_first = is_day_first(cells)
    return [
        None if pandas.isna(cell) or is_blank(cell) else read_date(cell, day_first=day_first).isoformat()
        for cell in cells
    ]


def _annotations(items: Iterable[Any], job: EventsJob, options: EventOptions) -> Iterator[Annotation]:
    for is_annotated, run in groupby(items, key=lambda item: isinstance(item, Annotation)):
        if is_annotated:
            yield from map(_having_events, run)
        while texts := list(islice(run, _TEXTS_AT_ONCE)):
            yield from job.annotate(job.valid_inputs(texts), options)


def _having_events(annotation: Annotation) -> Annotation:
    if not annotation.events and "events" not in annotation.layers:
        raise InputError("An annotation was made without the events layer. Give its text instead.")
    return annotation
