"""Finds which columns of a table hold the texts and the label."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from framesem.tables.cells import as_text
from framesem.tables.headers import column_key
from modeling_frames.errors import InputError, suggest

_TEXT_PAIRS = [
    ("text", "text_pair"),
    ("sentence1", "sentence2"),  # GLUE, PAWS, STS-B and the original SNLI
    ("premise", "hypothesis"),
    ("question1", "question2"),
    ("question", "sentence"),  # QNLI
    ("#1 String", "#2 String"),  # MRPC
    ("sentence_A", "sentence_B"),  # SICK
    ("text1", "text2"),
    ("text_a", "text_b"),
    ("text", "hypothesis"),
]
_SINGLE_TEXTS = [("text",), ("sentence",), ("question",)]
# In order of preference: SICK has both a class and a score.
_LABELS = [
    *("label", "gold_label", "labels", "is_duplicate", "Quality", "entailment_judgment", "entailment_label"),
    *("score", "relatedness_score", "similarity_score"),
]
_KNOWN_TEXT_KEYS = {column_key(name) for pair in _TEXT_PAIRS for name in pair}
# What people call a column of texts, such as "Claims" or "model_answer". No sentence is spelled so.
_TEXT_HEADER = re.compile(
    r"""[ #]* "? (?: \w+_ | (?:model|llm|ai|generated|predicted|final|customer|user|input) [ -]? )?
    (?: text | sentence | question | premise | hypothesis | claim | answer | response | statement
    | summar(?:y|ies) | quer(?:y|ies) | output | completion | prediction | message | ticket | comment | review | body
    | content | description | document | utterance ) s? (?: [ _]?text | _?\d )? :? "? [ \n]*""",
    re.VERBOSE | re.IGNORECASE,
)
_MOST_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Columns:
    """The columns that the user chose, each by its name or by its number, counted from 1. Others have usual names.

    Its errors do not name the file: the caller adds that.
    """

    text: str | None = None
    text_pair: str | None = None
    label: str | None = None
    text_flag: str = "--text-column"

    @property
    def _given(self) -> list[str]:
        return [name for name in (self.text, self.text_pair, self.label) if name]

    @property
    def needs_header(self) -> bool:
        return not self.text or not all(map(_is_number, self._given))

    def is_header(self, names: Sequence[str]) -> bool:
        """Whether a row names a text column. One is enough, so that a message can say which other is missing."""
        keys = [column_key(name) for name in names]
        if self.text and not self.needs_header:
            # Any other cell of a row of data might happen to say "text".
            position = int(self.text) - 1
            return 0 <= position < len(keys) and keys[position] in _KNOWN_TEXT_KEYS
        wanted = {column_key(name) for name in self._given if not _is_number(name)}
        return not (wanted if self.text else wanted | _KNOWN_TEXT_KEYS).isdisjoint(keys)

    def texts_among(self, names: Sequence[str], *, pairs: bool | None) -> list[str]:
        """Return the one or two text columns, spelled as in `names`. With `pairs=None`, two if two are known."""
        if pairs is False and self.text_pair:
            raise InputError("--text-pair-column was given, but this task takes one text a row.")
        text = self.text and chosen_column(self.text, names, "text")
        text_pair = self.text_pair and chosen_column(self.text_pair, names, "text pair")
        if text and text == text_pair:
            raise InputError(f"The text column and the text pair column are both {text!r}.")
        if pairs is not False and (found := self._usual_layout(_TEXT_PAIRS, names, text, text_pair)):
            return found
        if not (needs_two := pairs or text_pair) and (found := self._usual_layout(_SINGLE_TEXTS, names, text)):
            return found
        flags = (
            self.text_flag
            if pairs is False
            else f"{self.text_flag} and{'' if needs_two else ', for pairs,'} --text-pair-column"
        )
        raise InputError(
            f"Found no {'two text columns' if needs_two else 'text column'} with a usual name among {listed(names)}. "
            f"Choose with {flags}: by name or, if the file has no header, by number, counting from 1."
        )

    def label_among(self, names: Sequence[str], texts: Sequence[str]) -> str | None:
        """Return the label column, which is none of the `texts`, if there is one."""
        if not self.label:
            # In a file that we wrote, "label" and "score" are a model's answer.
            is_scored = "label" in names and "score" in names and any(n.startswith(("scores", "score_")) for n in names)
            usual = [f"input_{name}" if is_scored and name in ("label", "score") else name for name in _LABELS]
            return next((found for name in usual if (found := find_column(name, names)) and found not in texts), None)
        label = chosen_column(self.label, names, "label")
        if label in texts:
            raise InputError(f"The column {label!r} cannot be both a text and the label.")
        return label

    def text_of(self, cell: object, column: str) -> str:
        """Return the text of a cell in a text column. A job whose cells may be lists overrides this."""
        return as_text(cell, column)

    def _usual_layout(
        self, layouts: Sequence[tuple[str, ...]], names: Sequence[str], *chosen: str | None
    ) -> list[str] | None:
        """Return the columns of the one layout that fits the file and the user's choice. `layouts[0]` is our own."""
        found = []
        for layout in layouts:
            sides, is_ours = list(zip(layout, chosen, strict=True)), layout == layouts[0]
            # Our own names go with any partner, and the others only with their usual one.
            if is_ours or all(column_key(usual) == column_key(given or usual) for usual, given in sides):
                columns = [column for usual, given in sides if (column := given or find_column(usual, names))]
                if len(set(columns)) == len(layout):
                    if is_ours:
                        return columns
                    found.append(columns)
        if len(found) > 1:
            options = "; ".join(" and ".join(map(repr, columns)) for columns in found)
            raise InputError(f"The texts could be any of {options}. Choose with {self.text_flag}.")
        return found[0] if found else None


def find_column(name: str, names: Collection[str], *, exact_first: bool = False) -> str | None:
    """Return the column that has this name, in whatever case and spacing."""
    if exact_first and name in names:
        return name
    key = column_key(name)
    matches = [found for found in names if column_key(found) == key]
    if len(matches) > 1:
        raise InputError(f"The columns {listed(matches)} have the same name. Rename one, or choose by number.")
    return matches[0] if matches else None


def is_text_header(cell: str) -> bool:
    """Whether a cell in the first line of a plain text file names a column of texts, and is not itself a text."""
    return bool(_TEXT_HEADER.fullmatch(cell))


def _is_number(name: str) -> bool:
    return name.isascii() and name.isdecimal()


def chosen_column(name: str, names: Sequence[str], role: str) -> str:
    """Return the column that the user gave by name or by number. `role` is what an error calls it."""
    if _is_number(name) and name not in names:
        if not 1 <= int(name) <= len(names):
            raise InputError(f"The {role} column is given as {name}, but the columns go from 1 to {len(names)}.")
        return names[int(name) - 1]
    if found := find_column(name, names, exact_first=True):
        return found
    hint = suggest(name, [known for known in names if known.isprintable()])
    raise InputError(f"The {role} column {name!r} is not among the columns {listed(names)}.{hint}")


def listed(names: Sequence[str]) -> str:
    """Return names as a short list for a message."""
    shown = [repr(name if len(name) <= 30 else f"{name[:27]}...") for name in names[:_MOST_NAMES_SHOWN]]
    rest = len(names) - len(shown)
    return ", ".join(shown) + (f" and {rest} more" if rest else "") or "(none)"
