"""Count a file's verdicts, and compare them with its labels."""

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
    "no_claim": "",
    "unsupported": "not_supported not_entailment unfaithful inconsistent hallucinated false no 0",
}
_MEANINGS = {label_key(word): label for label, words in _SPELLINGS.items() for word in (label, *words.split())}
_NO_LABEL = {"", "-", "'-", -1}
_THREE_WAYS, _TWO_WAYS = ("supported", "contradicted", "not_found"), ("supported", "unsupported")


class Tally:
    """The verdicts of a run. If `has_labels` is None, an unknown first label means that the column holds no labels."""

    def __init__(self, threshold: float, *, has_labels: bool | None) -> None:
        self._threshold, self._has_labels = threshold, has_labels
        self._counts: Counter[str] = Counter()
        self._labelled: list[tuple[str, str, float]] = []

    @property
    def supported(self) -> float:
        """The share of supported rows among those that claim something. A bad row counts as one that fails."""
        claims = self._counts.total() - self._counts["no_claim"]
        return self._counts["supported"] / claims if claims else float(self._counts.total() > 0)

    def truth(self, row: Example) -> str | None:
        """Return the verdict that a row's label stands for, if it has one."""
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
            # Labels seldom tell a refusal from a supported answer: neither says anything wrong.
            truth, verdict = ("supported" if label == "no_claim" else label for label in (truth, result["label"]))
            self._labelled.append((truth, verdict, result["score"]))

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
