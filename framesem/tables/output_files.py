"""Writes results to a file of JSON Lines, CSV or Parquet, which appears only when it is complete."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from framesem.tables.csv_output import csv_writer, storable_text, valid_json
from framesem.tables.headers import column_key
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically

# A row's cells, or a job's result, by name.
Record = Mapping[str, Any]
# Each column, and the kinds of its cells.
_ColumnKinds = Mapping[str, set[str]]

_PARQUET_ROWS_AT_ONCE = 8192
# The kinds of cell that each type holds. Any other column is text.
_PARQUET_TYPES = {"int64": {"int", "long int"}, "double": {"int", "float"}, "bool": {"bool"}}
_PARQUET_TYPES |= {"date32": {"date"}, "timestamp[us]": {"datetime"}}


def check_output(path: Path, inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, an output path that cannot be written or would overwrite one of the `inputs`."""
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"The name {path} must end in one of {', '.join(_WRITERS)}, which tells the format.")
    for read in (Path(name).resolve() for name in inputs if name and Path(name).exists()):
        if path.resolve().is_relative_to(read) or (path.exists() and path.samefile(read)):
            raise InputError(f"--output would overwrite the input {read}, or join it. Give another name.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}: its folder does not exist.")


@contextmanager
def only_writer(path: Path) -> Iterator[None]:
    """Refuse a second run that would write this file. The lock ends with its process, so a kill leaves none."""
    lock = path.resolve().with_name(f".{path.resolve().name}.lock")
    if not lock.parent.is_dir():
        raise InputError(f"Cannot write {path}: its folder does not exist.")
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing {path}. Wait for it to end, or give another name.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows cannot delete an open file. There the library does so afterwards.
                lock.unlink()


def renamer(result_names: Iterable[str]) -> Callable[[Record], dict[str, Any]]:
    """Return a function that puts `input_` before each of a row's names that a result has too."""
    taken = set(map(column_key, result_names))

    def free_name(name: str, row: Record) -> str:
        # In a table, "scores" becomes a column for each.
        if column_key("scores" if name.lower().startswith("score_") else name) not in taken:
            return name
        while (name := f"input_{name}") in row:
            pass
        return name

    return lambda row: {free_name(name, row): cell for name, cell in row.items()}


@contextmanager
def output_file(path: Path, header: Iterable[str] = ()) -> Iterator[Callable[[Record, Record], None]]:
    """Yield a function that adds a row and its result. Rows wait on disk, since the last may bring a new column."""
    write, count = _WRITERS[path.suffix.lower()], 0
    columns: dict[str, set[str]] = defaultdict(set, {name: set() for name in header})

    def add(row: Record, result: Record) -> None:
        nonlocal count
        cells = {**row, **(result if write is _write_json_lines else _flat(result))}
        for name, cell in cells.items():
            columns[name] |= set() if cell is None else {_kind_of(cell)}
        pickle.dump(cells, waiting)
        count += 1

    with writing_atomically(path) as partial, tempfile.TemporaryFile(dir=partial.parent) as waiting:
        yield add
        waiting.seek(0)
        write((pickle.load(waiting) for _ in range(count)), columns, partial)


def _flat(record: Record) -> Record:
    """Replace `scores` by a column for each: `score_` and its label, or its index."""
    scores = record.get("scores") or {}
    spread = scores.items() if isinstance(scores, dict) else enumerate(scores)
    return {name: cell for name, cell in record.items() if name != "scores"} | {f"score_{k}": v for k, v in spread}


def _kind_of(cell: object) -> str:
    if isinstance(cell, int) and abs(cell) > 2**53:  # A float cannot hold it.
        return "long int" if abs(cell) < 2**63 else "str"
    # A Parquet column has one time zone.
    return "str" if getattr(cell, "tzinfo", None) else type(cell).__name__


def _write_json_lines(records: Iterator[Record], _: _ColumnKinds, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{valid_json(record)}\n" for record in records)


def _write_csv(records: Iterator[Record], columns: _ColumnKinds, path: Path) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_row = csv_writer(list(columns), file)
        for record in records:
            write_row(record)


def _write_parquet(records: Iterator[Record], columns: _ColumnKinds, path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {
        name: next((alias for alias, held in _PARQUET_TYPES.items() if kinds and kinds <= held), "string")
        for name, kinds in columns.items()
    }
    schema = pa.schema((storable_text(name), kind) for name, kind in types.items())

    def column(name: str, group: list[Record]) -> list[object]:
        cells, is_text = (record.get(name) for record in group), types[name] == "string"
        return [storable_text(cell) if is_text and cell is not None else cell for cell in cells]

    with ParquetWriter(path, schema) as writer:
        while group := list(islice(records, _PARQUET_ROWS_AT_ONCE)):
            writer.write_table(pa.table([column(name, group) for name in types], schema=schema))


_WRITERS = {".jsonl": _write_json_lines, ".csv": _write_csv, ".parquet": _write_parquet}
