"""How many of a file's claims are supported, and how the verdicts compare with its labels."""

import logging
import reprlib
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from framesem.matching.decisions import Decision
from framesem.matching.scorecard import Scorecard
from framesem.tables.cells import as_text
from framesem.tables.examples import Example
from modeling_frames.errors import InputError
from modeling_frames.label_names import label_key

logger = logging.getLogger(__name__)

_SPELLINGS = {
    "supported": "supports entailment faithful consistent true yes 1",
    "contradicted": "contradiction refuted refutes",
    "not_found": "neutral not_enough_info",
    "unsupported": "not_supported not_entailment unfaithful inconsistent hallucinated false no 0",
}
_MEANINGS = {label_key(word): label for label, words in _SPELLINGS.items() for word in (label, *words.split())}
_NO_LABEL = {"", "-", "'-", -1}
_THREE_WAYS, _TWO_WAYS = ("supported", "contradicted", "not_found"), ("supported", "unsupported")


class Tally:
    """If `has_labels` is None, the first label decides: one that is not known shows a column of another kind."""

    def __init__(self, threshold: float, *, has_labels: bool | None) -> None:
        self._threshold, self._has_labels = threshold, has_labels
        self._counts: Counter[str] = Counter()
        self._labelled: list[tuple[str, str, float]] = []

    @property
    def supported(self) -> float:
        """As a share of all rows, the bad ones too."""
        return self._counts["supported"] / max(self._counts.total(), 1)

    def truth(self, row: Example) -> str | None:
        if self._has_labels is False:
            return None
        text = str(row.label) if isinstance(row.label, list | dict | bytes) else as_text(row.label, "label")
        if (key := label_key(text)) in _NO_LABEL:
            return None
        if key not in _MEANINGS:
            message = f"{row.where}: Unknown label {reprlib.repr(row.label)}. The labels are {', '.join(_SPELLINGS)}."
            if self._has_labels:
                raise InputError(f"{message} To do without metrics, give --ignore-labels.")
            logger.warning("%s So there will be no metrics.", message)
        self._has_labels = key in _MEANINGS
        return _MEANINGS.get(key)

    def add(self, row: Any, result: Mapping[str, Any] | None) -> None:
        self._counts[result["label"] if result else "with an error"] += 1
        if result and (truth := self.truth(row)):
            self._labelled.append((truth, result["label"], result["score"]))

    def lines(self) -> Iterator[str]:
        counts = "; ".join(f"{name}: {self._counts[name]:,}" for name in dict.fromkeys([*_THREE_WAYS, *self._counts]))
        yield f"Claims: {self._counts.total():,}; {counts}"
        # A file that says only "unsupported" cannot tell whether "contradicted" is right.
        names = _TWO_WAYS if any(truth == "unsupported" for truth, _, _ in self._labelled) else _THREE_WAYS
        scorecard = Scorecard(Decision(names, "supported", self._threshold), has_labels=True)
        for *both, score in self._labelled:
            truth, verdict = (label if label in names else "unsupported" for label in both)
            scorecard.add(Example("", None, truth, {}, ""), {"label": verdict, "scores": {"supported": score}})
        yield from scorecard.lines()
