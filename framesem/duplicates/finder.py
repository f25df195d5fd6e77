"""From rows to their results: each one's group, or its match in another list."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from framesem.duplicates.embedding import MIN_SIMILARITY, NEIGHBOURS, Pair, as_matrix, candidates, embed
from framesem.duplicates.entries import Entry, first_with_each_text, plain_form
from framesem.duplicates.grouping import Groups
from framesem.duplicates.index import Index
from framesem.duplicates.judge import Judge, discounted

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer
    from torch import Tensor

Result = dict[str, Any]

THRESHOLD = 0.5


@dataclass(frozen=True)
class Finder:
    """With no `judge`, only texts that are equal but for case and spacing are duplicates."""

    embedder: "SentenceTransformer"
    judge: Judge | None
    threshold: float = THRESHOLD
    neighbours: int = NEIGHBOURS
    min_similarity: float = MIN_SIMILARITY
    weigh: Callable[[float, float], float] = discounted

    def grouped(self, entries: Sequence[Entry], index: Index | None = None) -> list[Result]:
        """The rows join the index. One that it has already gets the answer that it had."""
        earlier = list(index.entries) if index else []
        by_key = {entry.key: entry for entry in earlier}
        new = [entry for entry in entries if entry.key not in by_key]
        self._group(new, earlier)
        if index:
            index.add(new)
        sizes = Counter(entry.group for entry in [*earlier, *new])
        kept = {entry.group: entry for entry in reversed([*earlier, *new])}

        def result(entry: Entry) -> Result:
            found = {"group": entry.group, "group_size": sizes[entry.group]}
            matched = {"duplicate_of": entry.duplicate_of, "score": entry.score}
            first = kept[entry.group]
            return found | matched | {"kept": first is entry, "kept_id": first.id} | _marks(entry)

        return [result(by_key.get(entry.key, entry)) for entry in entries]

    def looked_up(self, entries: Sequence[Entry], known: Sequence[Entry]) -> list[Result]:
        firsts, old = first_with_each_text([*known, *entries]), first_with_each_text(known)
        texts = list(firsts.values())
        best = {entry: (entry, 1.0) for entry in old.values()}
        if old and len(old) < len(texts):
            vectors = self._vectors(texts)
            pairs = self._candidates(vectors, range(len(old), len(texts)), len(old))
            scores = self._scores(pairs, texts, vectors, either_order=False)
            for score, (one, other) in sorted(zip(scores, pairs, strict=True), key=lambda scored: scored[0]):
                if score >= self.threshold:
                    best[texts[one]] = texts[other], score
        empty = dict.fromkeys(["match", "score", *(f"match_{name}" for name in known[0].cells)])

        def result(entry: Entry) -> Result:
            if (first := firsts.get(plain_form(entry.text), entry)) not in best:
                return empty | _marks(first)
            match, score = best[first]
            cells = {f"match_{name}": cell for name, cell in match.cells.items()}
            return empty | {"match": match.text, "score": score} | cells | (_marks(first) if first is not match else {})

        return list(map(result, entries))

    def _group(self, new: Sequence[Entry], earlier: Sequence[Entry]) -> None:
        """Fill in the new entries."""
        firsts = first_with_each_text([*earlier, *new])
        texts, places = list(firsts.values()), {form: place for place, form in enumerate(firsts)}
        settled = [entry.group for entry in texts if entry.group]
        groups = Groups(len(texts), lambda pairs: self._scores(pairs, texts, vectors, either_order=True), settled)
        if len(settled) < len(texts):
            vectors = self._vectors(texts)
            groups.join(self._candidates(vectors, range(len(settled), len(texts)), len(texts)), self.threshold)

        numbers: dict[int | Entry, int] = dict(enumerate(settled))
        last, forms = max((entry.group for entry in earlier), default=0), [plain_form(entry.text) for entry in new]
        copies = Counter(forms)
        for entry, form in zip(new, forms, strict=True):
            entry.group = numbers.setdefault(groups.group_of[places[form]] if form else entry, last + 1)
            last = max(last, entry.group)
            if form and (copies[form] > 1 or firsts[form] is not entry):
                entry.duplicate_of, entry.score, entry.truncated = firsts[form].text, 1.0, firsts[form].truncated
            elif form and (partner := groups.best_partner(places[form])):
                entry.duplicate_of, entry.score = texts[partner[0]].text, partner[1]

    def _vectors(self, texts: Sequence[Entry]) -> "Tensor":
        lacking = [entry for entry in texts if not entry.vector]
        for entry, vector in zip(lacking, embed(self.embedder, [entry.text for entry in lacking]), strict=True):
            entry.vector = vector
        return as_matrix(entry.vector for entry in texts)

    def _candidates(self, vectors: "Tensor", new: range, among: int) -> list[Pair]:
        limits: dict[str, Any] = {"neighbours": self.neighbours, "min_similarity": self.min_similarity}
        return candidates(vectors, new, among, device=self.embedder.device, **limits) if self.judge else []

    def _scores(
        self, pairs: Sequence[Pair], texts: Sequence[Entry], vectors: "Tensor", *, either_order: bool
    ) -> list[float]:
        """A pair that is too distant to be a candidate scores 0."""
        cosines = {(one, other): float(vectors[one] @ vectors[other]) for one, other in pairs}
        near = [pair for pair in pairs if cosines[pair] >= self.min_similarity]
        asked = [(texts[one].text, texts[other].text) for one, other in near]
        scores = dict.fromkeys(pairs, 0.0)
        verdicts = self.judge.verdicts(asked, either_order=either_order) if self.judge else []
        for pair, verdict in zip(near, verdicts, strict=True):
            scores[pair] = self.weigh(verdict.probability, cosines[pair])
            for place in pair:
                texts[place].truncated |= verdict.truncated
        return list(scores.values())


def result_names(known: Iterable[Entry] | None) -> Collection[str]:
    """Of `grouped`, or of `looked_up` among the `known` rows."""
    if known is None:
        return "group", "group_size", "duplicate_of", "score", "kept", "kept_id", "truncated"
    return {"match", "score", "truncated", *(f"match_{name}" for entry in known for name in entry.cells)}


def is_kept(result: Result) -> bool:
    """Whether a row is the first of its group, or has no match."""
    return result["kept"] if "kept" in result else result["match"] is None


def _marks(entry: Entry) -> Result:
    return {"truncated": True} if entry.truncated else {}
