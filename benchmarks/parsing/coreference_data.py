"""Reads coreference corpora. benchmarks/README.md says where they come from."""

import csv
import gzip
import json
from pathlib import Path
from typing import NamedTuple

from frame_parsing.records import Entity, Span
from framesem import Annotation


class GapExample(NamedTuple):
    """A pronoun and two names, each with whether the pronoun refers to it."""

    text: str
    pronoun: Span
    names: list[tuple[Span, bool]]


def read_documents(path: Path) -> list[Annotation]:
    """Read JSON Lines with `text`, and `entities` as lists of spans."""
    return [
        Annotation(row["text"], entities=tuple(Entity("", tuple(map(tuple, spans))) for spans in row["entities"]))
        for row in map(json.loads, _lines(path))
    ]


def read_gap(path: Path) -> list[GapExample]:
    def span(row: dict[str, str], column: str) -> Span:
        return int(row[f"{column}-offset"]), int(row[f"{column}-offset"]) + len(row[column])

    return [
        GapExample(row["Text"], span(row, "Pronoun"), [(span(row, n), row[f"{n}-coref"] == "TRUE") for n in "AB"])
        for row in csv.DictReader(_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)
    ]


def _lines(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(file)
