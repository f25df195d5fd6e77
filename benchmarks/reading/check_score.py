"""Does `framesem check`, on the question and each option, know anything that the reader does not?

python -m benchmarks.reading.check_score mc160.dev.tsv
"""

import argparse
import re

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logit

from benchmarks.measuring import print_table
from benchmarks.reading.question_sets import BUNDLED, labels_of
from benchmarks.reading.scoring import Reader
from framesem import load_checker
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow
from framesem.training.common.disk_cache import DiskCache

_FOLDS = 5


def support(rows: list[QuestionRow]) -> np.ndarray:
    """The log-odds, [questions, options]. A claim is kept to one sentence, since each would be judged alone."""
    claims = [
        {"source": row.passage, "claim": re.sub(r"[.?!]", "", f"{row.question}: {choice}") + "."}
        for row in rows
        for choice in row.choices
    ]

    def check(missing: list[dict[str, str]]) -> list[bytes]:
        return [str(verdict["score"]).encode() for verdict in load_checker("fmsr-nli", fast=True)(missing)]

    scores = DiskCache().get("support", "fmsr-nli", claims, check, size=lambda claim: len(claim["source"]))
    return logit(np.array(list(map(float, scores))).clip(1e-4, 1 - 1e-4)).reshape(len(rows), -1)


def held_out(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Log-probabilities from a weighted sum of [questions, options, kinds], with weights fitted on the other folds."""

    def surprise(weights: np.ndarray, rows: np.ndarray) -> float:
        return -log_softmax(scores[rows] @ weights, 1)[np.arange(len(rows)), labels[rows]].mean()

    everything, found = np.arange(len(labels)), []
    for fold in np.array_split(everything, _FOLDS):
        weights = minimize(surprise, np.zeros(scores.shape[2]), np.setdiff1d(everything, fold)).x
        found.append(log_softmax(scores[fold] @ weights, 1))
    return np.concatenate(found)


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("file", help="labelled questions, each with as many options")
    flags.add_argument("--model", default=BUNDLED)
    arguments = flags.parse_args()
    rows = list(read_questions(arguments.file))
    labels, checked, read = labels_of(rows), support(rows), Reader(arguments.model).logits(rows)
    table = []
    for name, scores in {"check": [checked], "The reader": [read], "Both": [read, checked]}.items():
        logits = held_out(np.stack(scores, -1), labels)
        loss = -logits[np.arange(len(rows)), labels].mean()
        table.append([name, 100 * (logits.argmax(1) == labels).mean(), f"{loss:.3f}"])
    print_table([f"{len(rows)} questions", "Accuracy", "Log loss"], table)


if __name__ == "__main__":
    main()
