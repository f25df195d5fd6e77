"""Reads files of multiple-choice questions: MCTest's, RACE's, DREAM's, and any table."""

import logging
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from frame_parsing.formats.json_records import json_records
from frame_parsing.formats.text_files import STANDARD_INPUT, FilePath, name_of, open_input, suffix_of
from framesem.tables.bad_rows import BadRow, attempted, stopping_at_bad
from framesem.tables.input_files import decoded
from framesem.tables.questions import QuestionRow, is_question_header, letter_index, questions_in
from framesem.tables.tables import TABLE_SUFFIXES, table_rows
from modeling_frames.errors import InputError, located

logger = logging.getLogger(__name__)

_MCTEST_LINE = re.compile(r"(?:[^\t]*\t){3}(?:one|multiple):")
_DREAM_OPENING = re.compile(r"\s*\[\s*\[")
_MCTEST_QUESTIONS = _MCTEST_CHOICES = 4
_OPENING_LINES = 20


def read_questions(path: FilePath, *, encoding: str | None = None) -> Iterator[QuestionRow]:
    """Yield the rows of `question_rows`, and raise at the first bad one."""
    return stopping_at_bad(question_rows(path, encoding=encoding))


def question_rows(path: FilePath, *, encoding: str | None = None) -> Iterator[QuestionRow | BadRow]:
    """Yield every question of a file, or of the files in a folder, in order."""
    row, has_warned = None, False
    for row in (row for file in _question_files(path) for row in _read_file(file, encoding)):
        if isinstance(row, QuestionRow) and not row.passage.strip() and not has_warned:
            logger.warning("%s: This question has no passage. Each row needs its own, even if it repeats.", row.where)
            has_warned = True
        yield row
    if row is None:
        raise InputError(f"{name_of(path)}: There are no questions in it.")


def files_read(path: FilePath) -> list[Path]:
    """Return the files whose content `read_questions` depends on."""
    files = [Path(file) for file in _question_files(path)]
    return [file for file in dict.fromkeys([*files, *map(_answer_file, files)]) if file.is_file()]


def _question_files(path: FilePath) -> list[FilePath]:
    """Return the file; or a folder's tables, and its .txt files that are RACE's JSON and not a README."""
    if not Path(path).is_dir():
        return [path]
    return [
        file
        for file in sorted(Path(path).rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
        if suffix_of(file) in TABLE_SUFFIXES or (file.suffix == ".txt" and file.read_bytes().lstrip().startswith(b"{"))
    ]


def _answer_file(path: Path) -> Path:
    return path.with_name(re.sub(r"\.tsv(?=\.gz$|$)", ".ans", path.name, flags=re.IGNORECASE))


def _read_file(path: FilePath, encoding: str | None) -> Iterator[QuestionRow | BadRow]:
    opening = ""
    if path != STANDARD_INPUT and Path(path).is_file() and suffix_of(path) in (".tsv", ".json"):
        opening = "".join(line for _, line in islice(_lines(path, encoding), _OPENING_LINES))
    if _MCTEST_LINE.match(opening):
        yield from _read_mctest(Path(path), encoding)
    elif _DREAM_OPENING.match(opening):
        yield from _read_dream(path, encoding)
    else:
        for row in table_rows(path, is_question_header, encoding=encoding):
            yield from [row] if isinstance(row, BadRow) else questions_in(row.row, row.where)


def _lines(path: FilePath, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not empty, with their numbers."""
    with open_input(path, rewindable=False) as file:
        lines = enumerate(decoded(file, encoding).lines(), 1)
        yield from ((number, line.removesuffix("\n")) for number, line in lines if line.strip())


def _read_mctest(path: Path, encoding: str | None) -> Iterator[QuestionRow | BadRow]:
    """Read a story and its four questions from each line, and their answers from the .ans beside it, if any."""
    stories = list(_lines(path, encoding))
    answer_file = _answer_file(path)
    answers = _mctest_answers(answer_file, path, stories, encoding) if answer_file.exists() else []
    for (number, line), labels in zip_longest(stories, answers):
        cells = line.split("\t")
        if len(cells) != (width := 3 + _MCTEST_QUESTIONS * (1 + _MCTEST_CHOICES)):
            cause = f"A line of MCTest has {width} cells, and this has {len(cells)}."
            yield BadRow.at(f"{path}, row {number}", cause, {"id": cells[0]})
            continue
        story, *rest = (cell.replace("\\newline", "\n").replace("\\tab", "\t") for cell in cells[2:])
        for index in range(_MCTEST_QUESTIONS):
            marked, *choices = rest[index * (1 + _MCTEST_CHOICES) :][: 1 + _MCTEST_CHOICES]
            kind, _, question = marked.partition(":")
            where = f"{path}, row {number}, question {index + 1}"
            row, label = {"id": cells[0], "question": question.strip()}, labels[index] if labels else None
            if kind in ("one", "multiple"):
                yield attempted(row, QuestionRow, story, row["question"], choices, label, where, kind, row)
            else:
                yield BadRow.at(where, 'A question of MCTest starts with "one:" or "multiple:".', row)


def _mctest_answers(
    path: Path, story_file: Path, stories: list[tuple[int, str]], encoding: str | None
) -> list[list[int]]:
    answers = []
    for story, line in zip_longest(stories, _lines(path, encoding)):
        if line is None:
            raise InputError(f"{story_file}, row {story[0]}: {path} ends before it has this story's answers.")
        with located(f"{path}, row {line[0]}"):
            if story is None:
                raise InputError(f"These answers have no story: {story_file} has {len(stories)}.")
            if len(letters := line[1].split()) != _MCTEST_QUESTIONS:
                raise InputError(f"A story has {_MCTEST_QUESTIONS} answers, and this has {len(letters)}.")
            answers.append([letter_index(letter, _MCTEST_CHOICES) for letter in letters])
    return answers


def _read_dream(path: FilePath, encoding: str | None) -> Iterator[QuestionRow | BadRow]:
    """Read a JSON list of [turns, questions, id]."""
    with open_input(path) as file:
        dialogues = [record.value for record in json_records(decoded(file, encoding))]
    for row, dialogue in enumerate(dialogues, 1):
        match dialogue:
            case [list() as turns, list() as questions, *_] if all(isinstance(asked, dict) for asked in questions):
                for number, asked in enumerate(questions, 1):
                    yield from questions_in({"dialogue": turns, **asked}, f"{path}, row {row}, question {number}")
            case _:
                yield BadRow.at(f"{path}, row {row}", "A dialogue of DREAM is [turns, questions, id].")
