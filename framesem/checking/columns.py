"""Find the columns of a file that hold the source, the claim and the question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from framesem.checking.sources import source_text
from framesem.tables.cells import as_text
from framesem.tables.columns import Columns, chosen_column, find_column, listed
from framesem.tables.headers import column_key
from modeling_frames.errors import InputError

_USUAL = {
    "source": (
        "source",
        "context",
        "contexts",
        "retrieved_contexts",
        "document",
        "documents",
        "passage",
        "passages",
        "article",
        "premise",
    ),
    "claim": ("claim", "answer", "summary", "response", "hypothesis"),
}
_USUAL_QUESTIONS = ("question", "query", "user_input")
_USUAL_KEYS = {column_key(name) for names in _USUAL.values() for name in names}


@dataclass(frozen=True)
class ClaimColumns(Columns):
    """`text` is the source's column and `text_pair` the claim's. In a file of claims alone, `text` is the claim's."""

    def is_header(self, names: Sequence[str]) -> bool:
        return super().is_header(names) or not _USUAL_KEYS.isdisjoint(map(column_key, names))

    def texts_among(self, names: Sequence[str], *, pairs: bool | None) -> list[str]:
        roles = {"source": self.text, "claim": self.text_pair} if pairs else {"claim": self.text}
        text, *text_pair = (given or _usual_column(role, names) for role, given in roles.items())
        return Columns(text, *text_pair).texts_among(names, pairs=pairs)

    def label_among(self, names: Sequence[str], texts: Sequence[str]) -> str | None:
        """In a file that we wrote, "label" is our verdict. A "score" is never a label, but the retriever's perhaps."""
        is_checked = {"label", "score", "evidence", "sentences"} <= set(names)
        usual = [name for name in names if column_key(name) != "score" and not (is_checked and name == "label")]
        if is_checked and not self.label and "input_label" in names:
            return "input_label"
        return super().label_among(names if self.label else usual, texts)

    def text_of(self, cell: object, column: str) -> str:
        return source_text(cell) if isinstance(cell, list | dict) else as_text(cell, column)


def question_in(cells: Mapping[str, object], chosen: str | None) -> str:
    """Return a row's question, from the `chosen` column or one with a usual name. A row need not have one."""
    usual = (column for name in _USUAL_QUESTIONS if (column := find_column(name, list(cells))))
    column = chosen_column(chosen, list(cells), "question") if chosen else next(usual, None)
    return as_text(cells[column], column) if column and (chosen or isinstance(cells[column], str)) else ""


def _usual_column(role: str, names: Sequence[str]) -> str:
    found = [column for name in _USUAL[role] if (column := find_column(name, names))]
    if not found:
        raise InputError(
            f"Found no {role} column with a usual name among {listed(names)}. Choose with --{role}-column."
        )
    # Beside a "context", a "source" is as often the name of a file.
    if len(found) > 1 and column_key(found[0]) != "claim":
        raise InputError(f"The {role} could be any of {listed(found)}. Choose with --{role}-column.")
    return found[0]
