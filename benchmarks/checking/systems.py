"""What the benchmarks of the check share: their flags, their data, and the baseline."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.checking.remembering import remembering_checker
from framesem.checking.judges import Judge, question
from framesem.checking.pipeline import DEFAULT_MODEL
from framesem.checking.retrieval import Premise
from framesem.checking.sentences import Sentence, sentences_of
from framesem.checking.verdicts import claim_verdict
from framesem.tables.tables import table_rows

UNTRAINED = "cross-encoder/nli-deberta-v3-xsmall"
_LABELLED = Path(__file__).parents[1] / "model_labelled"
# The best on the dev claims of single sentences and 32, 64 and 128 words.
_WINDOW_WORDS = 32

Row = dict[str, Any]
System = Callable[[list[Row]], list[Row]]


def parse_flags(about: str | None, *, bump: bool) -> argparse.Namespace:
    flags = argparse.ArgumentParser(description=about, allow_abbrev=False)
    if bump:
        flags.add_argument("bump", help="BUMP's first task, with the columns article, faithful, unfaithful and error")
    flags.add_argument("--half", choices=["dev", "report"], default="dev")
    flags.add_argument("--models", nargs="+", default=[DEFAULT_MODEL, UNTRAINED], metavar="MODEL")
    flags.add_argument(
        "--no-baseline", action="store_true", help="it reads the whole source, and takes most of the time"
    )
    flags.add_argument("--fast", action="store_true", help="every NLI model takes the fast path")
    flags.add_argument(
        "--readings", type=Path, metavar="FILE", help="keeps the scores of pairs for a rerun of the same code"
    )
    return flags.parse_args()


def systems(flags: argparse.Namespace) -> Iterator[tuple[str, System]]:
    for model in flags.models:
        yield f"The check, on `{model}`", remembering_checker(model, flags)
    if not flags.no_baseline:
        yield "The untrained DeBERTa over windows", over_windows(remembering_checker(UNTRAINED, flags).judge)


def over_windows(judge: Judge) -> System:
    """A sentence scores its best entailment by any window. Sentences are split, and make a claim, as in the check."""

    def check(rows: list[Row]) -> list[Row]:
        windows = {source: list(_windows(sentences_of(source))) for source in {row["source"] for row in rows}}
        claims = [(windows[row["source"]], sentences_of(row["claim"])) for row in rows]
        known = judge.read({question(w, one) for source, claim in claims for w in source for one in claim})

        def verdict(source: list[Premise], sentence: Sentence) -> Row:
            scores = np.array([known[question(window, sentence)][:2] for window in source])
            is_supported, is_contradicted = scores.max(0) >= 0.5
            label = "supported" if is_supported else "contradicted" if is_contradicted else "not_found"
            evidence = [one.span for one in source[scores[:, int(not is_supported)].argmax()]]
            return {"label": label, "score": scores[:, 0].max(), "evidence": evidence, "differences": []}

        return [claim_verdict([verdict(source, sentence) for sentence in claim]) for source, claim in claims]

    return check


def _windows(sentences: Sequence[Sentence]) -> Iterator[Premise]:
    """Whole sentences, as many as fit."""
    window: Premise = ()
    for sentence in sentences:
        if window and sum(len(one.text.split()) for one in (*window, sentence)) > _WINDOW_WORDS:
            yield window
            window = ()
        window += (sentence,)
    yield window


def bump_pairs(path: str, half: str) -> list[Row]:
    """The first 49 of its 99 articles are for choosing."""
    rows = [row.row for row in table_rows(path, lambda names: "article" in names, encoding=None)]
    articles = list(dict.fromkeys(row["article"] for row in rows))
    dev = set(articles[: len(articles) // 2])
    return [row for row in rows if (row["article"] in dev) == (half == "dev")]


def labelled_claims(half: str) -> list[Row]:
    """Each with the text of its source."""
    sources, claims = (
        [json.loads(line) for line in (_LABELLED / name).read_text(encoding="utf-8").splitlines()]
        for name in ("sources.jsonl", "claims.jsonl")
    )
    texts = {source["id"]: source["text"] for source in sources}
    return [claim | {"source": texts[claim["source"]]} for claim in claims if claim["half"] == half]


def is_right(row: Row, verdict: Row) -> bool:
    return (row["label"] == "supported") == (verdict["label"] == "supported")


def holds_deciding(row: Row, verdict: Row) -> bool:
    """Whether the evidence holds every deciding sentence."""
    evidence = " ".join(row["source"][start:end] for start, end in verdict["evidence"])
    return all(sentence in evidence for sentence in row["deciding"])
