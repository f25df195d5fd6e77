"""The pairs that fmsr-nli and fmsr-same are measured on. Each set has a half to choose on, and a half to report."""

import json
from pathlib import Path

from framesem.tables.examples import Example, read_examples

PROBE = Path(__file__).parents[1] / "model_labelled/probe.jsonl"
_DEV_ROWS = 1500


def duplicate_sets(data: Path, half: str) -> dict[str, list[Example]]:
    paws = _read(data / "paws_wiki/dev.tsv")
    if half == "dev":
        return {"PAWS-Wiki": paws[:_DEV_ROWS], "QQP": _read(data / "qqp/validation.jsonl")[:_DEV_ROWS]}
    return {"PAWS-Wiki": paws[len(paws) // 2 :], "QQP": _read(data / "qqp/test.jsonl")[:3000]}


def inference_sets(data: Path, half: str) -> dict[str, list[Example]]:
    files = (_read(data / f"snli_revised/{side}_dev.tsv") for side in ("premise", "hypothesis"))
    revised = [row for rows in files for row in (rows[: len(rows) // 2] if half == "dev" else rows[len(rows) // 2 :])]
    if half == "dev":
        return {"SNLI": _read(data / "snli/validation.jsonl")[:_DEV_ROWS], "Revised SNLI": revised}
    wikipedia = _read(data / "nli_wikipedia/validation.jsonl.gz")
    return {"SNLI": _read(data / "snli/test.jsonl"), "Revised SNLI": revised, "Wikipedia NLI": wikipedia}


def probe(half: str, same: str, different: str) -> list[Example]:
    """The model-labelled pairs. Each has its kind in `where`."""
    rows = (row for row in map(json.loads, PROBE.read_bytes().splitlines()) if row["half"] == half)
    return [
        Example(row["text"], row["text_pair"], same if row["same"] else different, row, row["kind"]) for row in rows
    ]


def _read(file: Path) -> list[Example]:
    return list(read_examples(file, pairs=True))
