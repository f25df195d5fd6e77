"""`dedupe`, called from Python."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from sentence_transformers import SentenceTransformer
from transformers import Pipeline

from frame_parsing.formats.text_files import FilePath
from frame_parsing.text.limits import check_text
from framesem.api.calls import split_keywords
from framesem.duplicates.embedding import EMBEDDING_MODEL
from framesem.duplicates.entries import DedupeRow, ids_in
from framesem.duplicates.finder import OtherList, RowResult, result_names
from framesem.duplicates.index import Removal, remove_rows
from framesem.jobs.dedupe import DedupeJob, DedupeOptions
from framesem.jobs.loader import Loader
from framesem.runtime import Runtime
from framesem.tables.cells import as_text
from framesem.tables.columns import Columns
from framesem.tables.output_files import renamer
from modeling_frames.errors import InputError, located

TextRows: TypeAlias = pd.DataFrame | pd.Series | Iterable[str | Mapping[str, Any] | None]


def dedupe(
    rows: TextRows,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    index: FilePath | None = None,
    index_only: bool = False,
    against: TextRows | FilePath | None = None,
    against_column: str | None = None,
    model: FilePath | Pipeline | None = None,
    embedding_model: str | SentenceTransformer = EMBEDDING_MODEL,
    **options: Any,
) -> Any:
    """Group the texts that mean the same, or look each up `against` other rows or a saved index.

    The arguments are those of `framesem dedupe`: see docs/dedupe.md. Either model may be one that is already loaded.

    Args:
        rows: Texts, dicts, a Series or a DataFrame. None and NaN are empty texts.
        id_column: Whose cell is given as `kept_id`. Without one, that is a row's pandas label, or its place from 0.
        index: A file of the rows of earlier calls. These rows are grouped with them, and then added.
        index_only: Add the rows to the `index` without scoring them.
        options: `threshold`, `positive_label`, `neighbours`, `min_similarity` and `kept_only`; and `device`, `dtype`,
            `batch_size` and `fast`.

    Returns:
        Each row with its result: a new DataFrame for a DataFrame or a Series, and otherwise a list of dicts.

    Example:
        >>> [row["kept_id"] for row in dedupe(["How can I learn to cook?", "Is it far?", "How do I learn cooking?"])]
        [0, 1, 0]
    """
    if index_only and not index:
        raise InputError("index_only needs an index.")
    if index and against is not None:
        raise InputError("Give index to add the rows to it, or against=that file to look them up in it.")
    runtime, options = split_keywords(options)
    chosen, table = DedupeOptions.of(**options), _as_table(rows, text_column)
    entries = _entries(table, text_column, "text_column")
    ids = ids_in([entry.cells for entry in entries], id_column)
    if not any(one is not None for one in ids) and isinstance(table, pd.DataFrame):
        ids = ids if table.index.equals(pd.RangeIndex(len(table))) else table.index.tolist()
    entries = [replace(entry, id=one) for entry, one in zip(entries, ids, strict=True)]
    other = None
    if isinstance(against, str | os.PathLike):
        other = OtherList.read(Path(against))
    elif against is not None:
        other = OtherList.read(_entries(_as_table(against, against_column), against_column, "against_column"))

    # If the matcher was loaded with fast=True, the embedder is loaded so too.
    runtime.setdefault("fast", isinstance(model, Pipeline) and getattr(model.model, "is_fast", False))
    job = DedupeJob(model, Loader(Runtime(**runtime), embedding_model))
    if not index_only:
        job.load()
    finder = job.finder(chosen, None if index_only else job.scorer(chosen))
    found = finder.look_up(entries, other) if other else finder.group(entries, Path(index) if index else None)
    results, names = found.results, result_names(other)
    places = [place for place, result in enumerate(results) if chosen.keeps(result)]
    if isinstance(table, pd.DataFrame):
        return _joined(table, results, names).iloc[places]
    renamed = renamer(names)
    return [renamed(entries[place].cells) | results[place] for place in places]


def remove_from_index(index: FilePath, ids: Iterable[object]) -> Removal:
    """Delete the rows with these ids from an index of duplicates, and leave no copy of their texts in the file.

    Returns:
        The counts `removed` and `remaining`, and the `unknown_ids` that no row had.
    """
    return remove_rows(Path(index), [ids] if isinstance(ids, str | int) else ids)


def _joined(table: pd.DataFrame, results: list[RowResult], names: Collection[str]) -> pd.DataFrame:
    """Add the results to the table as columns. The user's columns keep their types, and the rows their labels."""
    # As objects, or else a missing match would turn the other ids into floats.
    found = pd.DataFrame(results, index=table.index, columns=None if results else list(names), dtype=object)
    if "truncated" in found:
        found["truncated"] = found["truncated"].notna()
    found = found.infer_objects().assign(**{name: found[name] for name in found if name.startswith("match_")})
    renamed = renamer(names)({str(label): label for label in table.columns})
    table = table.rename(columns={label: name for name, label in renamed.items() if name != str(label)})
    return pd.concat([table, found], axis=1)


def _as_table(rows: TextRows, column: str | None) -> pd.DataFrame | list[Mapping[str, Any]]:
    if isinstance(rows, str | bytes | os.PathLike | Mapping):
        raise InputError(f"Expected a list of texts or of dicts, a Series or a DataFrame, not a {type(rows).__name__}.")
    if isinstance(rows, pd.Series):
        return rows.to_frame(column or "text")
    if isinstance(rows, pd.DataFrame):
        if len(set(map(str, rows.columns))) < len(rows.columns):
            raise InputError("Two columns of the DataFrame have the same name. Rename one.")
        return rows
    return [row if isinstance(row, Mapping) else {column or "text": row} for row in rows]


def _entries(table: pd.DataFrame | list[Mapping[str, Any]], column: str | None, argument: str) -> list[DedupeRow]:
    if isinstance(table, pd.DataFrame):
        table = table.astype(object).where(table.notna(), None).to_dict("records")
    rows = [{str(name): cell for name, cell in row.items()} for row in table]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if rows:
        (column,) = Columns(text=column, text_flag=argument).texts_among(names, pairs=False)

    def entry(place: int, cells: dict[str, Any]) -> DedupeRow:
        with located(f"Row {place}"):
            if column not in cells:
                raise InputError(f"It has no {column!r}.")
            text = "" if cells[column] is pd.NA else as_text(cells[column], column)
        check_text(text, f"Row {place}")
        return DedupeRow(text, place, cells=cells)

    return [entry(place, cells) for place, cells in enumerate(rows)]
