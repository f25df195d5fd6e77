"""Compare a matcher's answers with the labels in the user's file."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from framesem.matching.decisions import Decision
from framesem.tables.examples import Example
from framesem.tables.labels import LabelSet, is_number
from modeling_frames.errors import InputError
from modeling_frames.label_names import positive_class

logger = logging.getLogger(__name__)

_THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)


class Scorecard:
    """Collects a run's answers beside the file's labels, and reports the metrics.

    If `has_labels` is None, an unknown first label means that the column holds no labels.
    """

    def __init__(self, decision: Decision, *, has_labels: bool | None) -> None:
        self._decision, self._labels = decision, LabelSet(decision.labels, positive=decision.positive)
        self._has_labels = has_labels
        self._has_numbers = False
        self._truths: list[float] = []
        self._answers: list[int] = []
        self._scores: list[float] = []

    def truth(self, row: Example) -> float | None:
        """Return the row's class or score, or None if it has none. An unknown label is an error."""
        if self._has_labels is False:
            return None
        try:
            truth = self._labels.encode(row)
        except InputError as error:
            if self._has_labels:
                raise InputError(f"{error} To do without metrics, give --ignore-labels.") from None
            self._has_labels = False
            logger.warning("%s So there will be no metrics.", error)
            return None
        if truth is not None:
            self._has_labels = True
        return truth

    def add(self, row: Example, result: Mapping[str, Any]) -> None:
        if (truth := self.truth(row)) is not None:
            self._truths.append(truth)
            self._answers.append(self._labels.names.index(result["label"]))
            self._scores.append(result["scores"][self._decision.positive or result["label"]])
            self._has_numbers = self._has_numbers or is_number(str(row.label))

    def lines(self) -> Iterator[str]:
        if self._truths:
            yield f"Labelled rows: {len(self._truths):,}"
            yield from self._correlations() if self._labels.is_regression else self._classes()
            if self._decision.positive:
                yield from self._thresholds(self._decision.positive)

    def _correlations(self) -> Iterator[str]:
        from scipy.stats import pearsonr, spearmanr

        if len(set(self._truths)) > 1:
            yield f"Pearson: {pearsonr(self._truths, self._scores)[0]:.3f}"
            yield f"Spearman: {spearmanr(self._truths, self._scores)[0]:.3f}"

    def _classes(self) -> Iterator[str]:
        from sklearn.metrics import accuracy_score, confusion_matrix, precision_recall_fscore_support

        names, both = self._labels.names, (self._truths, self._answers)
        if self._has_numbers and not any(map(is_number, names)) and positive_class(names) != 1:
            logger.warning("Numbers as labels are read in the model's order, %s.", dict(enumerate(names)))
        yield f"Accuracy: {accuracy_score(*both):.3f}"
        counts = confusion_matrix(*both, labels=range(len(names))).tolist()
        shares = precision_recall_fscore_support(*both, labels=range(len(names)), zero_division=0)[:3]
        rows = [[name, *row, *scores] for name, row, *scores in zip(names, counts, *shares, strict=True)]
        yield from _table(["Labelled \\ answered", *names, "Precision", "Recall", "F1"], rows)

    def _thresholds(self, positive: str) -> Iterator[str]:
        from sklearn.metrics import precision_recall_fscore_support

        is_positive = [self._labels.names[int(truth)] == positive for truth in self._truths]
        rows = []
        for threshold in sorted({*_THRESHOLDS, self._decision.threshold or _THRESHOLDS[0]}):
            passes = [score >= threshold for score in self._scores]
            shares = precision_recall_fscore_support(is_positive, passes, average="binary", zero_division=0)[:3]
            rows.append([f"{threshold:g}", sum(passes), *shares])
        yield from _table(["--threshold", positive, "Precision", "Recall", "F1"], rows)


def _table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    lines = [header, *([f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)]
    first_width, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    yield ""
    for first, *cells in lines:
        yield "  ".join([first.ljust(first_width), *map(str.rjust, cells, widths)])
