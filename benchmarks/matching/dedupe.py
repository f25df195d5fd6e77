"""`framesem dedupe` on the questions of labelled pairs, beside its embedding alone. Later flags go to the command.

python -m benchmarks.matching.dedupe qqp/test.jsonl --validation qqp/validation.jsonl --fast
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_curve, precision_recall_fscore_support

from benchmarks.measuring import print_table, run_command
from framesem.duplicates.embedding import (
    EMBEDDING_MODEL,
    MIN_SIMILARITY,
    NEIGHBOURS,
    as_matrix,
    candidates,
    embed,
    load_embedder,
)
from framesem.duplicates.entries import plain_form
from framesem.runtime import Runtime
from framesem.tables.examples import Example, read_examples


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("pairs", help="labelled 1 or 0")
    flags.add_argument("--validation", required=True, help="other such pairs, which set the embedding's threshold")
    flags.add_argument("--rows", type=int, help="only the first of each file")
    arguments, others = flags.parse_known_args()
    files = arguments.pairs, arguments.validation
    rows, validation = (list(read_examples(file, pairs=True))[: arguments.rows] for file in files)
    texts = list({plain_form(text): text for row in rows for text in row.texts}.values())
    indices = {plain_form(text): index for index, text in enumerate(texts)}
    pairs = [tuple(sorted(indices[plain_form(text)] for text in row.texts)) for row in rows]

    group_of, seconds, peak = grouped(texts, others)
    embedder = load_embedder(EMBEDDING_MODEL, Runtime("cpu"))
    vectors, count = as_matrix(embed(embedder, texts)), len(texts)
    proposed = set(candidates(vectors, range(count), count, neighbours=NEIGHBOURS, min_similarity=MIN_SIMILARITY))
    threshold = best_threshold(embedder, validation)
    answers = {
        "The candidates": [one == other or (other, one) in proposed for one, other in pairs],
        f"The embedding alone, from a cosine of {threshold:.3f}": cosines(embedder, rows) >= threshold,
        "framesem dedupe: in one group": [group_of[one] == group_of[other] for one, other in pairs],
    }
    table = [
        (name, *(100 * share for share in precision_recall_fscore_support(labels(rows), found, average="binary")[:3]))
        for name, found in answers.items()
    ]
    print_table([f"{len(rows):,} labelled pairs", "Precision", "Recall", "F1"], table)
    print_table(["Questions", "Candidates", "CPU seconds", "Peak MB"], [(len(texts), len(proposed), seconds, peak)])


def grouped(texts: list[str], flags: list[str]) -> tuple[list[int], float, int]:
    with tempfile.TemporaryDirectory() as folder:
        questions, output = Path(folder, "questions.csv"), Path(folder, "groups.jsonl")
        with questions.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "question"), *enumerate(texts)])
        cost = run_command("dedupe", str(questions), "--output", str(output), *flags)
        return [json.loads(line)["group"] for line in output.read_text(encoding="utf-8").splitlines()], *cost


def labels(rows: list[Example]) -> list[int]:
    return [int(str(row.label)) for row in rows]


def cosines(embedder: Any, rows: list[Example]) -> np.ndarray:
    sides = (embedder.encode(list(side)) for side in zip(*(row.texts for row in rows), strict=True))
    return embedder.similarity_pairwise(*sides).numpy()


def best_threshold(embedder: Any, rows: list[Example]) -> float:
    precision, recall, thresholds = precision_recall_curve(labels(rows), cosines(embedder, rows))
    return thresholds[(precision * recall / (precision + recall).clip(1e-9))[:-1].argmax()]


if __name__ == "__main__":
    main()
