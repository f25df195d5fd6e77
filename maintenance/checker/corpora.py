"""Cases from the labelled data sets, and sentences from the unlabelled one. benchmarks/README.md lists the files."""

import gzip
import json
import lzma
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from maintenance.checker.cases import CONTRADICTED, NO_CLAIM, NOT_FOUND, SUPPORTED, UNSUPPORTED, Case, Piece

# For each set of single claims, what its label 0 means.
_CLAIM_SETS = {
    "expertqa": NOT_FOUND,
    "factcg": UNSUPPORTED,
    "factcheck_gpt": NOT_FOUND,
    "fever_symmetric": CONTRADICTED,
    "fool_me_twice": CONTRADICTED,
}
_NLI_LABELS = {"entailment": SUPPORTED, "neutral": NOT_FOUND, "contradiction": CONTRADICTED}


def read_corpus(name: str, folder: Path) -> list[Case]:
    if name == "ragtruth":
        return list(map(_whole_answer, _rows(folder / "grounding/ragtruth-train.jsonl.xz")))
    if name == "wikisplit":
        return list(_split_sentences(folder / "wikisplit/pairs.tsv.gz"))
    if name in _CLAIM_SETS:
        rows = _rows(folder / f"grounding/{name}.jsonl.xz")
        return [_pair(row["source"], row["claim"], _claim_labels(row, name)) for row in rows]
    rows = _rows(next((folder / name).glob("train.jsonl*")))
    return [_pair(row["premise"], row["hypothesis"], _NLI_LABELS[row["label"]]) for row in rows]


def read_plain(folder: Path) -> dict[str, list[str]]:
    """Return the unlabelled sentences by their genre, such as "news" or "questions"."""
    sentences = defaultdict(list)
    for line in _lines(folder / "plain/sentences.tsv.xz"):
        kind, sentence = line.split("\t", 1)
        sentences[kind.split("_")[0]].append(sentence)
    return sentences


def _claim_labels(row: dict[str, Any], name: str) -> frozenset[str]:
    return SUPPORTED if row["label"] else CONTRADICTED if row.get("label3") == "refute" else _CLAIM_SETS[name]


def _pair(source: str, claim: str, labels: frozenset[str]) -> Case:
    claim = re.sub(r"(?<=\w)$", ".", _detokenized(claim))
    return Case([_detokenized(source)], [[Piece(claim, labels, exact=labels == SUPPORTED)]])


def _whole_answer(row: dict[str, Any]) -> Case:
    """RAGTruth marks the unsupported words. It does not tell a supported sentence from a courtesy."""
    answer, pieces, done = row["claim"], [], 0
    for span in sorted(row["spans"], key=lambda span: span["start"]):
        start, end = max(span["start"], done), max(span["end"], done)
        labels = CONTRADICTED if "Conflict" in span["label_type"] else NOT_FOUND
        pieces += [Piece(answer[done:start], SUPPORTED | NO_CLAIM), Piece(answer[start:end], labels)]
        done = end
    return Case([row["source"]], [[*pieces, Piece(answer[done:], SUPPORTED | NO_CLAIM)]], row.get("question") or "")


def _split_sentences(path: Path) -> Iterator[Case]:
    """A sentence follows from the two that an editor split it into, and not from one of them."""
    for number, line in enumerate(_lines(path)):
        whole, split = line.split("\t")
        halves = split.split(" <::::> ")
        words = set(whole.lower().split())
        # Editors often add or drop facts as they split.
        if len(words - set(split.lower().split())) <= 2:
            half = halves[number % 2]
            is_partial = number % 5 < 2 and len(words - set(half.lower().split())) > 5
            yield _pair(half, whole, NOT_FOUND) if is_partial else _pair(" ".join(halves), whole, SUPPORTED)


def _detokenized(text: str) -> str:
    text = re.sub(r" (?=[.,;:!?%)](?:\s|$)|'(?:s|m|d|re|ve|ll)\b|n't\b)|(?<=[($]) ", "", text.strip())
    return re.sub(r"''|\"\"", '"', text).replace(" - ", "-")


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, _lines(path))


def _lines(path: Path) -> list[str]:
    opener: Any = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    with opener(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file]
