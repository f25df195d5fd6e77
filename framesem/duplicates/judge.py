"""How sure a matcher is that two texts are duplicates."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from tqdm.auto import tqdm

from frame_parsing.text.spacing import plain_spacing
from framesem.matching.decisions import Decision
from modeling_frames.errors import InputError

Texts = tuple[str, str]

# Below this cosine, the log-odds of a match fall at this rate. Chosen on the dev tickets.
NEAR, DOUBT = 0.6, 10.0
_PAIRS_AT_ONCE = 1024
# So many words in a row are copied, as a template or a signature is.
_COPIED_WORDS = 16
# Up to eight words of one sentence.
_PIECE = re.compile(r"(?:\S+(?<![.!?:]) ){0,7}\S+")


class Verdict(NamedTuple):
    probability: float
    truncated: bool = False


@dataclass(frozen=True)
class Judge:
    """`ask` gives a result for each pair, as `framesem match` does, in whose scores `positive` means a match."""

    ask: Callable[[list[Texts]], Iterable[dict[str, Any]]]
    positive: str
    is_symmetric: bool

    @classmethod
    def of(cls, pipeline: Any, positive: str | None) -> Self:
        config = pipeline.model.config
        if config.takes_pairs is False:
            raise InputError("This model reads one text, and cannot compare two.")
        decision = Decision.of(config, positive, 0.5)

        def ask(pairs: list[Texts]) -> Iterator[dict[str, Any]]:
            return map(decision.result, pipeline([{"text": a, "text_pair": b} for a, b in pairs], top_k=None))

        return cls(ask, str(decision.positive), pipeline.processor.symmetric or config.both_orders)

    def verdicts(self, pairs: Sequence[Texts], *, either_order: bool) -> list[Verdict]:
        """Where the texts might have come in `either_order`, the less sure of the two counts."""
        found = list(self._in_order(pairs))
        if self.is_symmetric or not either_order:
            return found
        return list(map(min, found, self._in_order([(second, first) for first, second in pairs])))

    def _in_order(self, pairs: Sequence[Texts]) -> Iterator[Verdict]:
        with tqdm(total=len(pairs), unit=" pairs", delay=2, disable=len(pairs) <= _PAIRS_AT_ONCE or None) as progress:
            for start in range(0, len(pairs), _PAIRS_AT_ONCE):
                parts = [own_parts(*pair) for pair in pairs[start : start + _PAIRS_AT_ONCE]]
                asked = list(filter(all, parts))
                results = dict(zip(asked, self.ask(asked) if asked else (), strict=True))
                yield from (self._verdict(results.get(own)) for own in parts)
                progress.update(len(parts))

    def _verdict(self, result: dict[str, Any] | None) -> Verdict:
        if not result or "unreadable" in result:
            return Verdict(0.0)
        # A verdict on texts that were cut is a verdict on their openings alone.
        return Verdict(0.0, truncated=True) if "truncated" in result else Verdict(result["scores"][self.positive])


def discounted(probability: float, cosine: float, near: float = NEAR, doubt: float = DOUBT) -> float:
    """Few distant texts are duplicates, so a yes counts for less there. Nearness never overrules a no."""
    yes = probability * math.exp(-doubt * max(0.0, near - cosine))
    return round(yes / (yes + 1 - probability), 6)


def own_parts(first: str, second: str) -> Texts:
    """Each text without the long stretches that the other has too, which would drown the rest or fill the window.

    One is empty if the other text only adds to it.
    """
    texts = plain_spacing(first), plain_spacing(second)
    runs = [_runs(text.casefold().split()) for text in texts]
    shared = set(runs[0]) & set(runs[1])

    def own(text: str, runs: list[int]) -> Iterator[str]:
        copied = {start + i for start, run in enumerate(runs) if run in shared for i in range(_COPIED_WORDS)}
        end = 0
        for piece in _PIECE.findall(text):
            if not copied.issuperset(range(end, end := end + piece.count(" ") + 1)):
                yield piece

    one, other = map(" ".join, map(own, texts, runs))
    return (one, other) if one or other else texts


def _runs(words: list[str]) -> list[int]:
    return [hash(tuple(words[start : start + _COPIED_WORDS])) for start in range(len(words) - _COPIED_WORDS + 1)]
