"""From a matcher's scores to its answer: the likeliest label, or one that passes the user's threshold."""

from dataclasses import dataclass
from typing import Any, Self

from modeling_frames.errors import InputError
from modeling_frames.label_names import agreeing_class, label_key


@dataclass(frozen=True)
class Decision:
    """`positive` is the one of the `labels` that means a match, if that is known."""

    labels: tuple[str, ...]
    positive: str | None
    threshold: float | None

    @classmethod
    def of(cls, config: Any, positive: str | None, threshold: float | None) -> Self:
        labels = [config.id2label[index] for index in range(config.num_labels)]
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
        """Of the pipeline's answer for every label, the chosen one, with all the scores in the model's order."""
        found = {answer["label"]: round(answer["score"], 6) for answer in best_first}
        chosen = best_first[0]
        if self.positive and "unreadable" in chosen:
            chosen = next(answer for answer in best_first if answer["label"] != self.positive)
        elif self.threshold is not None:
            passes = found[self.positive] >= self.threshold
            chosen = next(answer for answer in best_first if (answer["label"] == self.positive) == passes)
        return chosen | {"score": found[chosen["label"]], "scores": {label: found[label] for label in self.labels}}
