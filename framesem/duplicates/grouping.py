"""Average-linkage clustering over the few pairs that are scored. It scores more pairs before two groups join."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from statistics import fmean

from framesem.duplicates.embedding import PlacePair

Score = Callable[[Sequence[PlacePair]], Iterable[float]]

# So many texts of each group must be judged against the other before they join.
_VOTERS = 4


class Groups:
    """The groups of a run. Texts are numbered from 0, and a group has the number of its first text.

    The first texts may have `settled` groups, which take in new texts but never join each other.
    """

    def __init__(self, count: int, score: Score, settled: Sequence[int] = ()) -> None:
        firsts: dict[int, int] = {}
        self.group_of = [firsts.setdefault(group, text) for text, group in enumerate(settled)]
        self.group_of += range(len(settled), count)
        self._members: dict[int, list[int]] = defaultdict(list)
        for text, group in enumerate(self.group_of):
            self._members[group].append(text)
        self._score, self._settled = score, len(settled)
        self._judged: dict[int, dict[int, float]] = defaultdict(dict)
        self._linkages: dict[tuple[int, ...], float] = {}

    def join(self, pairs: Sequence[PlacePair], threshold: float) -> None:
        """Join groups, the best linked first, while their linkage reaches the threshold."""
        self._judge(pairs)
        # A pair's score stands in for its groups' linkage until it comes up.
        waiting = sorted((-score, a, b) for a, b in pairs if (score := self._judged[a][b]) >= threshold)
        while waiting:
            hoped, one, other = heapq.heappop(waiting)
            first, second = sorted((self.group_of[one], self.group_of[other]))
            if first == second or second < self._settled or (linkage := self._linkage(first, second)) < threshold:
                continue
            if linkage < -hoped:
                heapq.heappush(waiting, (-linkage, one, other))
                continue
            for text in self._members[second]:
                self.group_of[text] = first
            self._members[first] += self._members.pop(second)

    def best_partner(self, text: int) -> tuple[int, float] | None:
        """Return the other text of its group that it scored highest with, and that score."""
        within = (entry for entry in self._judged[text].items() if self.group_of[entry[0]] == self.group_of[text])
        return max(within, key=lambda entry: entry[1], default=None)

    def _linkage(self, first: int, second: int) -> float:
        """Return how well two groups match: the lower of each group's mean vote.

        A text's vote is its mean score with the other group. So neither one wrong score, nor one vague text that
        matches everything, joins two large groups.
        """
        state = first, len(self._members[first]), second, len(self._members[second])
        if state not in self._linkages:
            small, large = sorted((first, second), key=lambda group: len(self._members[group]))
            self._judge(self._further_pairs(small, large))
            self._linkages[state] = min(fmean(map(fmean, side.values())) for side in self._between(small, large))
        return self._linkages[state]

    def _between(self, small: int, large: int) -> list[dict[int, list[float]]]:
        """Return, for each of the two groups, the scores of its texts with the other group."""
        sides: list[dict[int, list[float]]] = [defaultdict(list), defaultdict(list)]
        for one in self._members[small]:
            for other, score in self._judged[one].items():
                if self.group_of[other] == large:
                    sides[0][one].append(score)
                    sides[1][other].append(score)
        return sides

    def _further_pairs(self, small: int, large: int) -> list[PlacePair]:
        """Return the pairs still to score so that each group has enough voters, spread all through it."""
        sides = []
        for group, heard in zip((small, large), self._between(small, large), strict=True):
            members = self._members[group]
            spread = members[:: max(1, len(members) // _VOTERS)]
            unheard = [text for text in spread if text not in heard][: max(0, _VOTERS - len(heard))]
            sides.append((unheard, unheard or spread))
        (ones, partners_of_others), (others, partners_of_ones) = sides
        pairs = [*zip(ones, cycle(partners_of_ones)), *zip(cycle(partners_of_others), others)]
        return sorted({(max(pair), min(pair)) for pair in pairs})

    def _judge(self, pairs: Sequence[PlacePair]) -> None:
        for (one, other), score in zip(pairs, self._score(pairs), strict=True):
            self._judged[one][other] = self._judged[other][one] = score
