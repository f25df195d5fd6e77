"""Reads and writes files of annotations. docs/formats.md describes the formats."""

import gzip
import json
import reprlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.formats.conll05 import to_conll05
from frame_parsing.formats.conllu import read_conllu, to_conllu
from frame_parsing.formats.corenlp import read_corenlp
from frame_parsing.formats.json_records import json_records
from frame_parsing.formats.semafor import read_semafor
from frame_parsing.formats.text_files import FilePath, open_input, suffix_of
from modeling_frames.errors import InputError, located
from modeling_frames.writing import writing_atomically

Read = TypeVar("Read")


def read_annotations(path: FilePath) -> Iterator[Annotation]:
    """Yield the annotations of a file. The content tells the format, and whether it is gzipped."""
    return read_records(path, read_record)


def read_records(path: FilePath, read: Callable[[Any], Read]) -> Iterator[Read]:
    """Yield what `read` makes of each record. An `InputError` that it raises gains the file and the line."""
    with open_input(path) as file:
        number, first = next(((number, line) for number, line in enumerate(file.lines(), 1) if line.strip()), (0, ""))
        if first.lstrip().startswith(("{", "[")):
            for record in json_records(file):
                if isinstance(record.value, InputError):
                    raise record.value
                with located(f"{file.name}, {'line' if record.is_line else 'record'} {record.number}"):
                    yield read(record.value)
        elif first.startswith("#") or "\t" in first:
            for annotation in read_conllu(file.lines(), f"{file.name}, "):
                with located(file.name):
                    yield read(annotation)
        elif first:
            cause = f"Expected annotations in JSON or CoNLL-U, not {reprlib.repr(first)}."
            raise InputError(f"{file.name}, line {number}: {cause}")


def write_annotations(annotations: Iterable[Annotation], path: FilePath) -> None:
    """Write JSON Lines; to a name ending in .conllu, the syntax; or to one in .props, CoNLL-2005's columns of events.

    A further .gz compresses. No partial file is left.
    """
    path = Path(path)
    suffix, is_gzipped = suffix_of(path), path.suffix.lower() == ".gz"
    if path.is_dir():
        raise InputError(f"Cannot write {path}: It is a folder.")
    with (
        writing_atomically(path) as partial,
        partial.open("wb") as stored,
        gzip.GzipFile("", "wb", 6, stored, mtime=0) if is_gzipped else nullcontext(stored) as file,
    ):
        for number, annotation in enumerate(annotations, 1):
            # For a lone surrogate, which UTF-8 cannot hold, this writes the escape that JSON uses.
            file.write(_written(annotation, number, suffix).encode("utf-8", "backslashreplace"))


def _written(annotation: Annotation, number: int, suffix: str) -> str:
    if suffix == ".conllu":
        return to_conllu(annotation, number)
    return to_conll05(annotation) if suffix == ".props" else json.dumps(annotation.to_dict(), ensure_ascii=False) + "\n"


def read_record(record: Any) -> Annotation:
    """Return the annotation in one record of ours, of SEMAFOR's or of CoreNLP's."""
    match record:
        case Annotation():
            return record
        case {"frames": [{"annotationSets": _}, *_]}:
            return read_semafor(record)
        case {"sentences": [{"tokens": _}, *_]}:
            return read_corenlp(record)
        case {"tokens": _} if "text" not in record:
            return read_semafor(record)
        case {"sentences": []} if "text" not in record:
            return read_corenlp(record)
    return Annotation.from_dict(record)
