"""The labelled answers that the check is measured on. A row has `source`, `claim`, `question` and `faithful`.

A set is split by source into a "dev" half, for choosing, and a "report" half.
"""

import gzip
import json
import lzma
from pathlib import Path
from typing import Any

_MODEL_LABELLED = Path(__file__).parents[1] / "model_labelled"

Row = dict[str, Any]


def ragtruth(data: Path, half: str) -> list[Row]:
    """Whole answers of six language models. Within each task, the sources go to the two halves in turn."""
    rows = grounding(data, "ragtruth-dev")
    sources = sorted({(row["task"], row["source_id"]) for row in rows})
    kept = set(sources[half == "report" :: 2])
    return [row for row in rows if (row["task"], row["source_id"]) in kept]


def grounding(data: Path, name: str) -> list[Row]:
    return [row | {"faithful": bool(row["label"])} for row in _rows(data / "grounding" / f"{name}.jsonl.xz")]


def bump(data: Path, half: str) -> list[Row]:
    """Faithful summaries of news, each followed by a copy with one error. The first 49 articles are the dev half."""
    pairs = _rows(data / "bump/task1.jsonl.gz")
    articles = list(dict.fromkeys(pair["article"] for pair in pairs))
    dev = set(articles[: len(articles) // 2])
    return [
        {"source": pair["article"], "claim": pair[side], "faithful": side == "faithful"}
        for pair in pairs
        if (pair["article"] in dev) == (half == "dev")
        for side in ("faithful", "unfaithful")
    ]


def snli(data: Path, half: str) -> list[Row]:
    """Captions, each with a claim that follows, is contradicted or is a guess: 200 rows of the validation file."""
    rows = _rows(data / "snli/validation.jsonl")[200 * (half == "report") :][:200]
    return [
        {"source": row["premise"], "claim": row["hypothesis"], "faithful": row["label"] == "entailment"}
        | {"is_guess": row["label"] == "neutral"}
        for row in rows
    ]


def labelled_answers(half: str) -> list[Row]:
    """Model-labelled answers over Markdown, tables, HTML, JSON and transcripts."""
    return [row | {"claim": row["answer"]} for row in _rows(_MODEL_LABELLED / "answers.jsonl") if row["half"] == half]


def labelled_claims(half: str) -> list[Row]:
    """Model-labelled claims about reports, contracts and support articles."""
    texts = {source["id"]: source["text"] for source in _rows(_MODEL_LABELLED / "sources.jsonl")}
    return [
        claim | {"source": texts[claim["source"]], "faithful": claim["label"] == "supported"}
        for claim in _rows(_MODEL_LABELLED / "claims.jsonl")
        if claim["half"] == half
    ]


def _rows(path: Path) -> list[Row]:
    opener: Any = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    with opener(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]
