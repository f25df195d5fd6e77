"""A matcher's probability that two texts are duplicates."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from framesem.duplicates.embedding import in_batches
from framesem.matching.decisions import Decision
from modeling_frames.errors import InputError

ComparedTexts = tuple[str, str]

# Below this cosine, the log-odds of a match fall at this rate. Chosen on the dev tickets.
NEAR_COSINE, DISCOUNT_RATE = 0.6, 10.0
_PAIRS_AT_ONCE = 1024


def discounted(probability: float, cosine: float, near: float = NEAR_COSINE, rate: float = DISCOUNT_RATE) -> float:
    """Lower the probability of a match between distant texts, since few are duplicates. It is never raised."""
    yes = probability * math.exp(-rate * max(0.0, near - cosine))
    return round(yes / (yes + 1 - probability), 6)


@dataclass(frozen=True)
class DuplicateScorer:
    """Scores pairs of texts with a matcher.

    Attributes:
        ask: Gives a result for each pair, as `framesem match` does.
        positive: The label that means a match.
        is_symmetric: Whether the order of the two texts makes no difference.
        weigh: Turns a pair's probability and its cosine into its score.
    """

    ask: Callable[[list[ComparedTexts]], Iterable[dict[str, Any]]]
    positive: str
    is_symmetric: bool
    weigh: Callable[[float, float], float] = discounted

    @classmethod
    def of(cls, pipeline: Any, positive: str | None) -> Self:
        """Wrap a matching pipeline. Without `positive`, the names of its labels tell which one means a match."""
        config = pipeline.model.config
        if config.takes_pairs is False:
            raise InputError("This model reads one text, and cannot compare two.")
        decision = Decision.of(config, positive, 0.5)

        def ask(pairs: list[ComparedTexts]) -> Iterator[dict[str, Any]]:
            return map(decision.result, pipeline([{"text": a, "text_pair": b} for a, b in pairs], top_k=None))

        return cls(ask, str(decision.positive), pipeline.processor.symmetric or config.both_orders)

    def probabilities(self, pairs: Iterable[ComparedTexts], *, either_order: bool) -> dict[ComparedTexts, float]:
        """Map each pair to its probability of a match. A pair that the model had to cut is left out.

        If the texts might have come in `either_order`, the lower probability of the two orders counts.
        """
        pairs = list(dict.fromkeys(pairs))
        found = dict(self._in_order(pairs))
        if self.is_symmetric or not either_order:
            return found
        return {(b, a): min(found[b, a], score) for (a, b), score in self._in_order([(b, a) for a, b in found])}

    def _in_order(self, pairs: list[ComparedTexts]) -> Iterator[tuple[ComparedTexts, float]]:
        for batch in in_batches(pairs, _PAIRS_AT_ONCE, unit=" pairs"):
            for pair, result in zip(batch, self.ask(batch), strict=True):
                if "truncated" not in result:
                    yield pair, 0.0 if "unreadable" in result else result["scores"][self.positive]
