"""fmsr-same beside its rivals: the figures of its card.

python -m benchmarks.matching.fmsr_same DATA_FOLDER --half report
"""

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from benchmarks.matching.matcher_logits import probe_rows
from benchmarks.matching.pair_sets import duplicate_sets, probe
from benchmarks.matching.rivals import Rivals, parse_flags
from benchmarks.measuring import print_table

_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_OF_POLARITY = ("opposite", "negation")


def main() -> None:
    arguments = parse_flags(__doc__, "fmsr-same")
    rivals, written = Rivals(arguments.model, arguments.bf16), probe(arguments.half, "1", "0")
    sets = duplicate_sets(arguments.data, arguments.half) | {
        "Role swaps and converses": [row for row in written if row.where not in _OF_POLARITY],
        "Opposites and negation": [row for row in written if row.where in _OF_POLARITY],
        "Swaps from templates": probe_rows("1", "0"),
    }
    embedder, areas, accuracies, calibration = SentenceTransformer(_EMBEDDING_MODEL), [], [], []
    for name, rows in sets.items():
        labels, probabilities = rivals.answer(rows)
        sides = (embedder.encode(list(side)) for side in zip(*(row.texts for row in rows), strict=True))
        cosines = embedder.similarity_pairwise(*sides).numpy()
        scores = [*(found[:, 1] for found in probabilities), cosines]
        guesses = [*(found.argmax(1) for found in probabilities), best_guesses(cosines, labels)]
        areas.append((name, len(rows), *(100 * roc_auc_score(labels, score) for score in scores)))
        accuracies.append((name, len(rows), *(100 * (guess == labels).mean() for guess in guesses)))
        ours, error = scores[0], calibration_error(scores[0], labels)
        at_best = (best_guesses(ours, labels) == labels).mean()
        calibration.append((name, 100 * labels.mean(), 100 * guesses[0].mean(), 100 * at_best, 100 * error))
    print_table(["AUC", "Pairs", *rivals.columns, "Cosine"], areas)
    print_table(["Right at 0.5", "Pairs", *rivals.columns, "Cosine"], accuracies)
    columns = "Duplicates", "Called so", "Right at the set's own threshold", "Calibration error"
    print_table([rivals.columns[0], *columns], calibration)


def best_guesses(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Apply the threshold that suits these very rows, which flatters the score."""
    return DecisionTreeClassifier(max_depth=1).fit(scores[:, None], labels).predict(scores[:, None])


def calibration_error(scores: np.ndarray, labels: np.ndarray) -> float:
    """The mean gap between a score and the share of duplicates in its tenth of the scale."""
    return np.abs(np.bincount((10 * scores).astype(int).clip(max=9), weights=scores - labels)).sum() / len(scores)


if __name__ == "__main__":
    main()
