"""Average linkage on the few pairs that are judged, which asks for more verdicts before it trusts one."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from statistics import fmean

from framesem.duplicates.embedding import Pair

Score = Callable[[Sequence[Pair]], Iterable[float]]

# So many texts of each group must be judged against the other before they join.
_WITNESSES = 4


class Groups:
    """Texts are numbered from 0, and a group by its first text.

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

    def join(self, pairs: Sequence[Pair], threshold: float) -> None:
        """The best linked groups first, while their linkage reaches the threshold."""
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
        """The other text of its group that it scored most with, and that score."""
        within = (entry for entry in self._judged[text].items() if self.group_of[entry[0]] == self.group_of[text])
        return max(within, key=lambda entry: entry[1], default=None)

    def _linkage(self, first: int, second: int) -> float:
        """Each judged text has one vote, its mean score with the other group. The less sure group decides.

        So neither one wrong verdict, nor one vague text that matches everything, carries two large groups.
        """
        state = first, len(self._members[first]), second, len(self._members[second])
        if state not in self._linkages:
            small, large = sorted((first, second), key=lambda group: len(self._members[group]))
            self._judge(self._further_pairs(small, large))
            self._linkages[state] = min(fmean(map(fmean, side.values())) for side in self._between(small, large))
        return self._linkages[state]

    def _between(self, small: int, large: int) -> list[dict[int, list[float]]]:
        """For each group, the scores of its texts with the other."""
        sides: list[dict[int, list[float]]] = [defaultdict(list), defaultdict(list)]
        for one in self._members[small]:
            for other, score in self._judged[one].items():
                if self.group_of[other] == large:
                    sides[0][one].append(score)
                    sides[1][other].append(score)
        return sides

    def _further_pairs(self, small: int, large: int) -> list[Pair]:
        """They bring each group up to its witnesses, with texts from all through it."""
        sides = []
        for group, heard in zip((small, large), self._between(small, large), strict=True):
            members = self._members[group]
            spread = members[:: max(1, len(members) // _WITNESSES)]
            unheard = [text for text in spread if text not in heard][: max(0, _WITNESSES - len(heard))]
            sides.append((unheard, unheard or spread))
        (ones, partners_of_others), (others, partners_of_ones) = sides
        pairs = [*zip(ones, cycle(partners_of_ones)), *zip(cycle(partners_of_others), others)]
        return sorted({(max(pair), min(pair)) for pair in pairs})

    def _judge(self, pairs: Sequence[Pair]) -> None:
        for (one, other), score in zip(pairs, self._score(pairs), strict=True):
            self._judged[one][other] = self._judged[other][one] = score
