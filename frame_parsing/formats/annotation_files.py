"""Files of annotations: our JSON Lines, SEMAFOR's and CoreNLP's JSON, and CoNLL-U. docs/formats.md describes them."""

import gzip
import json
import os
import re
import reprlib
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.formats.conllu import read_conllu, to_conllu
from frame_parsing.formats.corenlp import read_corenlp
from frame_parsing.formats.semafor import read_semafor
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically

_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder()


def read_annotations(path: str | os.PathLike[str]) -> Iterator[Annotation]:
    """The annotations of a file, one at a time. The content tells the format, and a name ending in .gz is unzipped."""
    return read_records(path, read_record)


def read_records(path: str | os.PathLike[str], read: Callable[[Any], Any]) -> Iterator[Any]:
    """What `read` makes of each record. An `InputError` that it raises gains the file and the line."""
    path = Path(path)
    try:
        with gzip.open(path) if _is_gzipped(path) else path.open("rb") as file:
            yield from _read_any_format(_decoded_lines(file), read)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def write_annotations(annotations: Iterable[Annotation], path: str | os.PathLike[str]) -> None:
    """Write JSON Lines, or CoNLL-U to a name ending in .conllu; a further .gz compresses. No partial file is left."""
    path = Path(path)
    as_conllu = path.name.lower().removesuffix(".gz").endswith(".conllu")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: It is a folder.")
    with (
        writing_atomically(path) as partial,
        partial.open("wb") as stored,
        gzip.GzipFile("", "wb", 6, stored, mtime=0) if _is_gzipped(path) else nullcontext(stored) as file,
    ):
        for number, annotation in enumerate(annotations, 1):
            record = to_conllu(annotation, number) if as_conllu else _to_json_line(annotation)
            # For a lone surrogate, which UTF-8 cannot hold, this writes the escape that JSON uses.
            file.write(record.encode("utf-8", "backslashreplace"))


def _to_json_line(annotation: Annotation) -> str:
    return json.dumps(annotation.to_dict(), ensure_ascii=False) + "\n"


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _decoded_lines(file: Iterable[bytes]) -> Iterator[str]:
    lines_read = 0
    try:
        for line in chain.from_iterable(chunk.splitlines(keepends=True) for chunk in file):
            yield line.decode("utf-8-sig")
            lines_read += 1
    except UnicodeDecodeError:
        raise InputError(f"line {lines_read + 1}: This is not UTF-8 text. Save the file as UTF-8.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"line {lines_read + 1}: The gzip data is damaged or cut short ({error}).") from None


def _read_any_format(lines: Iterator[str], read: Callable[[Any], Any]) -> Iterator[Any]:
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    else:
        return
    if line.lstrip().startswith(("{", "[")):
        for number, record in _json_records(line, len(opening), lines):
            try:
                yield read(record)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
    elif line.startswith("#") or "\t" in line:
        yield from map(read, read_conllu(chain(opening, lines)))
    else:
        raise InputError(f"line {len(opening)}: Expected annotations in JSON or CoNLL-U, not {reprlib.repr(line)}.")


def _json_records(first_line: str, first_number: int, lines: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Each record and the line where it starts. JSON Lines stream; JSON spread over lines is read whole."""
    try:
        json.loads(first_line)
    except (ValueError, RecursionError):
        yield from _records_in(first_line + "".join(lines), first_number)
    else:
        for number, line in enumerate(chain([first_line], lines), first_number):
            yield from _records_in(line, number)


def _records_in(text: str, line: int) -> Iterator[tuple[int, Any]]:
    """The records of `text`, which starts on `line`. Arrays are taken apart here so that each item has its own line."""
    text = text.rstrip()
    offset = counted = 0
    in_array = False
    while (gap := _BETWEEN_RECORDS.match(text, offset)) and (offset := gap.end()) < len(text):
        line += text.count("\n", counted, offset)
        counted = offset
        if text[offset] == ("]" if in_array else "["):
            in_array = not in_array
            offset += 1
        else:
            record, offset = _decode_record(text, offset, line)
            yield line, record
    if in_array:
        line += text.count("\n", counted)
        raise InputError(f"line {line}: The JSON array is not closed. The file may be cut short.")


def _decode_record(text: str, offset: int, line: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, offset)
    except json.JSONDecodeError as error:
        fault_line = line + text.count("\n", offset, error.pos)
        record = f" in the record that starts on line {line}" if fault_line > line else ""
        cause = error.msg.removesuffix(" at")
        raise InputError(f"line {fault_line}: Invalid JSON{record}: {cause} at column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise InputError(f"line {line}: The JSON is nested too deeply, or holds a number that is too long.") from None


def read_record(record: Any) -> Annotation:
    """One record of any format."""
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
