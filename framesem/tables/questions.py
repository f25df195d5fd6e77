"""Reads a multiple-choice question from a row of any layout. docs/files.md lists them."""

import ast
import json
import re
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from frame_parsing.text.limits import check_options, check_text
from framesem.tables.bad_rows import BadRow, attempted
from framesem.tables.cells import as_text, is_blank, plain_cells
from framesem.tables.columns import find_column, listed
from framesem.tables.headers import column_key
from modeling_frames.errors import InputError, located

_PASSAGES = ("passage", "article", "context", "story", "dialogue", "sent1", "text")
_QUESTIONS = ("question", "questions", "sent2")
_CHOICES = ("choices", "options", "choice")
_ONE_CHOICE = re.compile(r"(?:choice|option|ending|answer)(\d+|[a-z])|([a-z])")
_LABELS = ("label", "answer")
_NO_LABEL = ("", "-", "-1", "-1.0", "nan")


@dataclass(frozen=True)
class QuestionRow:
    """A question and its row's cells. `label` indexes `choices`, and `kind` is MCTest's "one" or "multiple"."""

    passage: str
    question: str
    choices: list[str]
    label: int | None
    where: str
    kind: str | None = None
    row: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        with located(self.where):
            check_options(len(self.choices))
            if not any(map(str.strip, self.texts)):
                raise InputError("The passage, the question and the options are all empty.")
        for text in self.texts:
            check_text(text, self.where)

    @property
    def texts(self) -> list[str]:
        return [self.passage, self.question, *self.choices]

    def is_right(self, index: int) -> bool:
        """Whether the option at `index` has the labelled option's text. An option may be listed twice."""
        return self.label is not None and self.choices[index].split() == self.choices[self.label].split()


def is_question_header(names: Sequence[str]) -> bool:
    return any(column_key(name) in _PASSAGES + _QUESTIONS for name in names)


def questions_in(cells: dict[str, Any], where: str) -> Iterator[QuestionRow | BadRow]:
    """Yield the row's question, or its several in RACE's original layout."""
    cells = plain_cells(cells, [name for name in cells if _is_read_as_text(column_key(name))])
    if not isinstance(questions := cells.get("questions"), list):
        yield attempted(cells, _question, cells, where)
        return
    lists = questions, cells.get("options"), cells.get("answers") or [None] * len(questions)
    if any(not isinstance(part, list) or len(part) != len(questions) for part in lists):
        yield BadRow.at(where, 'Its "questions", "options" and "answers" must be lists of one length.', cells)
        return
    shared = {name: cell for name, cell in cells.items() if name not in ("questions", "answers")}
    for number, (question, options, answer) in enumerate(zip(*lists, strict=True), 1):  # type: ignore[arg-type]
        one = shared | {"question": question, "options": options, "answer": answer}
        yield attempted(one, _question, one, f"{where}, question {number}")


def _is_read_as_text(key: str) -> bool:
    return key in _PASSAGES + _QUESTIONS + _CHOICES + _LABELS or bool(_ONE_CHOICE.fullmatch(key))


def _question(cells: dict[str, Any], where: str) -> QuestionRow:
    with located(where):
        passage, question = (_required(names, cells) for names in (_PASSAGES, _QUESTIONS))
        texts, choices = (_passage(cells[passage], passage), as_text(cells[question], question)), _choices(cells)
        label = _label(cells, choices, is_race=column_key(passage) == "article")
    return QuestionRow(*texts, choices, label, where, row=cells)


def letter_index(letter: str, count: int) -> int:
    letters = list(ascii_uppercase[:count])
    if letter.strip().upper() not in letters:
        raise InputError(f"The answer {reprlib.repr(letter)} is not one of the {count} options, A to {letters[-1]}.")
    return letters.index(letter.strip().upper())


def _column(names: Sequence[str], cells: Mapping[str, Any]) -> str | None:
    return next((found for name in names if (found := find_column(name, cells))), None)


def _required(names: Sequence[str], cells: Mapping[str, Any]) -> str:
    if column := _column(names, cells):
        return column
    raise InputError(f"There is no column {names[0]!r} among {listed(list(cells))}.")


def _passage(cell: object, column: str) -> str:
    """Return the passage. A dialogue is a list of its turns, which become lines."""
    return "\n".join(as_text(part, column) for part in (cell if isinstance(cell, list) else [cell]))


def _choice_columns(cells: Mapping[str, Any]) -> dict[str, str]:
    """Map the options' columns, in order, to their numbers or letters. It is empty if one cell has all options."""
    marks = {name: found[1] or found[2] for name in cells if (found := _ONE_CHOICE.fullmatch(column_key(name)))}
    # A column "x" beside "a" and "b" is something else.
    letters = set(takewhile(lambda letter: letter in marks.values(), ascii_lowercase))
    marks = {name: mark for name, mark in marks.items() if mark.isdecimal() or mark in letters}
    if len(marks) < 2 or _column(_CHOICES, cells):
        return {}
    return dict(sorted(marks.items(), key=lambda column: (len(column[1]), column[1])))


def _choices(cells: Mapping[str, Any]) -> list[str]:
    if columns := list(_choice_columns(cells)):
        while columns and is_blank(cells[columns[-1]]):
            columns.pop()
        return [as_text(cells[column], column) for column in columns]
    column = _required(_CHOICES, cells)
    cell = cells[column]
    return [as_text(choice, column) for choice in (cell if isinstance(cell, list) else _split(as_text(cell, column)))]


def _split(cell: str) -> list[Any]:
    """Return the options in one cell: a list as JSON or pandas writes it, or texts parted by | or line breaks."""
    if not (cell := cell.strip()).startswith("["):
        return [choice.strip() for choice in cell.split("|" if "|" in cell else "\n") if choice.strip()]
    with suppress(ValueError, RecursionError):
        return json.loads(cell, parse_int=str, parse_float=str)
    # Python would silently join the strings of a NumPy array, which is printed without commas.
    if not re.search(r"""(?<!\\)['"]\s+['"]""", cell):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError):
            return list(ast.literal_eval(cell))
    raise InputError(f'The options {reprlib.repr(cell)} are not a list such as ["yes", "no"].')


def _label(cells: Mapping[str, Any], choices: list[str], *, is_race: bool) -> int | None:
    """Return the right option's index. Options may be numbers or letters, so the column's name breaks a tie."""
    column = _column(_LABELS, cells)
    label = as_text(cells[column], column).strip() if column else ""
    texts, is_answer = [choice.strip() for choice in choices], column_key(column or "") == "answer"
    is_letter = label.upper() in list(ascii_uppercase[: len(choices)])
    are_lettered = is_race or any(mark.isalpha() for mark in _choice_columns(cells).values())
    if label and label in texts and is_answer and not (is_letter and are_lettered):
        return texts.index(label)
    if label.lower() in _NO_LABEL or len(choices) < 2:
        return None
    if is_letter:
        return letter_index(label, len(choices))
    # A number is never read as text in `label`: that would hide a file that counts from 1.
    if number := re.fullmatch(r"(-?\d{1,9})(?:\.0+)?", label):
        if is_answer:
            raise InputError(f"The answer {label} is none of the options. Put indices, from 0, in a column 'label'.")
        if not 0 <= int(number[1]) < len(choices):
            raise InputError(f"The label {label} is out of range: the options count from 0 to {len(choices) - 1}.")
        return int(number[1])
    if label not in texts:
        label, texts = label.casefold(), [text.casefold() for text in texts]
    if label not in texts:
        raise InputError(f"The {column} {reprlib.repr(label)} is not an index, a letter or a text of the options.")
    return texts.index(label)
