"""Turn a matcher's scores into its answer: the likeliest label, or one that passes the user's threshold."""

from dataclasses import dataclass
from typing import Any, Self

from modeling_frames.errors import InputError
from modeling_frames.label_names import agreeing_class, label_key, labels_in


@dataclass(frozen=True)
class Decision:
    """Chooses a label from a matcher's scores. `positive` is the one that means a match, if that is known."""

    labels: tuple[str, ...]
    positive: str | None
    threshold: float | None

    @classmethod
    def of(cls, config: Any, positive: str | None, threshold: float | None) -> Self:
        labels = labels_in(config.id2label)
        by_key = {label_key(label): label for label in labels}
        if len(labels) == 1 and (positive or threshold is not None):
            raise InputError("This model gives a score, and has no classes for a threshold to choose between.")
        if positive and label_key(positive) not in by_key:
            raise InputError(f"--positive-label {positive!r} is not among the model's labels, {labels}.")
        usual = None if (index := agreeing_class(labels)) is None else labels[index]
        found = by_key[label_key(positive)] if positive else usual
        if threshold is not None and not found:
            raise InputError(f"Which of {labels} means a match? Name it with --positive-label.")
        return cls(tuple(labels), found, threshold)

    def result(self, best_first: list[dict[str, Any]]) -> dict[str, Any]:
        """Choose one of the pipeline's ranked answers, and add every label's score, in the model's order."""
        found = {answer["label"]: round(answer["score"], 6) for answer in best_first}
        chosen = best_first[0]
        if self.positive and "unreadable" in chosen:
            chosen = next(answer for answer in best_first if answer["label"] != self.positive)
        elif self.threshold is not None:
            passes = found[self.positive] >= self.threshold
            chosen = next(answer for answer in best_first if (answer["label"] == self.positive) == passes)
        return chosen | {"score": found[chosen["label"]], "scores": {label: found[label] for label in self.labels}}
