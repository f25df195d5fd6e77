"""`find_duplicates`: from rows to each one's group, or to its match in another list."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from framesem.duplicates.embedding import EMBEDDING_MODEL, MIN_SIMILARITY, NEIGHBOURS, Embeddings, PlacePair, candidates
from framesem.duplicates.entries import DedupeRow, IndexEntry, first_of_each_form, id_key, recognise
from framesem.duplicates.grouping import Groups
from framesem.duplicates.index import Index, growing_index, is_index, read_index
from framesem.duplicates.parts import (
    LONGEST_PAIR,
    differing_parts,
    least_similar_parts,
    limited,
    requests_of,
    score_of_parts,
    without_signature,
)
from framesem.duplicates.scorer import ComparedTexts, DuplicateScorer, discounted
from modeling_frames.errors import InputError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

RowResult = dict[str, Any]

THRESHOLD = 0.5


@dataclass(frozen=True)
class Duplicates:
    """What `find_duplicates` found.

    Attributes:
        results: One for each row, in order. docs/dedupe.md lists the keys.
        kept_texts: The text of each group's kept row, which may be in the index. Empty after a lookup.
        index_rows: How many rows the index now has.
        added_rows: How many of them this run added.
    """

    results: list[RowResult]
    kept_texts: dict[int, str] = field(default_factory=dict)
    index_rows: int = 0
    added_rows: int = 0


def find_duplicates(
    rows: Sequence[DedupeRow],
    embedder: "SentenceTransformer",
    scorer: DuplicateScorer | None,
    *,
    threshold: float = THRESHOLD,
    neighbours: int = NEIGHBOURS,
    min_similarity: float = MIN_SIMILARITY,
    index: Path | None = None,
    against: Sequence[DedupeRow] | Path | None = None,
    embedder_name: str = EMBEDDING_MODEL,
) -> Duplicates:
    """Group the rows that mean the same, or look each one up `against` other rows or a saved index.

    Args:
        embedder: Proposes each text's `neighbours`, down to a cosine of `min_similarity`.
        scorer: Scores those pairs. Without one, only copies of a text are duplicates.
        index: A file of the rows of earlier runs. These rows are grouped with them, and then added.
        embedder_name: Stored in a new index, for the message that refuses another model.
    """
    if index and against is not None:
        raise InputError("Give index to add the rows to it, or against=that file to look them up in it.")
    finder = DuplicateFinder(embedder, scorer, threshold, neighbours, min_similarity)
    if against is None:
        with growing_index(index) if index else nullcontext() as saved:
            if saved:
                saved.use_embedder(embedder, embedder_name)
            return finder.group(rows, saved)
    known, saved = _read_against(against)
    if saved:
        saved.use_embedder(embedder, embedder_name)
    return Duplicates(finder.look_up(list(map(IndexEntry.of, rows)), known))


def result_names(against: Sequence[DedupeRow] | Path | None = None) -> Collection[str]:
    """Return the keys that the results may have. It needs no model, and refuses an `against` that cannot serve."""
    if against is None:
        return "group", "group_size", "duplicate_of", "score", "kept", "kept_id", "truncated"
    known, _ = _read_against(against)
    return {"match", "score", "truncated", *(f"match_{name}" for entry in known for name in entry.cells)}


def is_kept(result: RowResult) -> bool:
    """Tell whether a row is the first of its group or, after a lookup, has no match."""
    return result["kept"] if "kept" in result else result["match"] is None


def _read_against(against: Sequence[DedupeRow] | Path) -> tuple[list[IndexEntry], Index | None]:
    if isinstance(against, Path) and not is_index(against):
        raise InputError(f"{against} is not an index. To look rows up in a table, give its rows.")
    saved = read_index(against) if isinstance(against, Path) else None
    known = saved.entries if saved else list(map(IndexEntry.of, against))  # type: ignore[arg-type]
    if not any(entry.form for entry in known):
        raise InputError(f"{against if saved else 'The other list'} has no text to look up.")
    return known, saved


@dataclass(frozen=True)
class DuplicateFinder:
    """The models and settings of a run. `weigh` turns a probability and a cosine into a score."""

    embedder: "SentenceTransformer"
    scorer: DuplicateScorer | None
    threshold: float = THRESHOLD
    neighbours: int = NEIGHBOURS
    min_similarity: float = MIN_SIMILARITY
    weigh: Callable[[float, float], float] = discounted

    def group(self, rows: Sequence[DedupeRow], index: Index | None = None) -> Duplicates:
        """Group the rows, and add them to the index. A row that is already there gets its earlier answer."""
        entries, earlier = list(map(IndexEntry.of, rows)), list(index.entries) if index else []
        known = recognise(entries, earlier)
        new = {entry: row.place for entry, row in zip(entries, rows, strict=True) if entry not in known}
        last_place = _number(new, index.last_place if index else None, any(entry.has_id for entry in entries))
        last_group = self._assign_groups(list(new), earlier, index.last_group if index else 0)
        if index and new:
            # Rows that were added to a list, or repaired in it, belong to that list's run.
            run = max((old.run for old in known.values()), default=max((old.run for old in earlier), default=0) + 1)
            for entry in new:
                entry.run = run
            index.last_place, index.last_group = last_place, last_group
            index.add(list(new))

        entries = [known.get(entry, entry) for entry in entries]
        sizes, kept = Counter(entry.group for entry in [*earlier, *new]), _kept_entries([*earlier, *new], entries)

        def result(entry: IndexEntry) -> RowResult:
            found = {"group": entry.group, "group_size": sizes[entry.group]}
            matched = {"duplicate_of": entry.duplicate_of, "score": entry.score}
            first = kept[entry.group]
            return found | matched | {"kept": first is entry, "kept_id": first.id} | _marks(entry)

        counts = (len(index.entries), len(new)) if index else (0, 0)
        return Duplicates(list(map(result, entries)), {group: first.text for group, first in kept.items()}, *counts)

    def look_up(self, entries: Sequence[IndexEntry], known: Sequence[IndexEntry]) -> list[RowResult]:
        """Find each entry's best match among the `known` ones."""
        firsts, old = first_of_each_form([*known, *entries]), first_of_each_form(known)
        texts = list(firsts.values())
        best = {entry: (entry, 1.0) for entry in old.values()}
        pairs, embeddings = self._candidates(texts, range(len(old), len(texts)), len(old))
        scores = self._scores([(texts[one], texts[other]) for one, other in pairs], embeddings, either_order=False)
        for score, (one, other) in sorted(zip(scores, pairs, strict=True), key=lambda scored: scored[0]):
            if score >= self.threshold:
                best[texts[one]] = texts[other], score
        empty = dict.fromkeys(["match", "score", *(f"match_{name}" for name in known[0].cells)])

        def result(entry: IndexEntry) -> RowResult:
            if (first := firsts.get(entry.form, entry)) not in best:
                return empty | _marks(first)
            match, score = best[first]
            cells = {f"match_{name}": cell for name, cell in match.cells.items()}
            return empty | {"match": match.text, "score": score} | cells | (_marks(first) if first is not match else {})

        return list(map(result, entries))

    def _assign_groups(self, new: Sequence[IndexEntry], earlier: Sequence[IndexEntry], last_group: int) -> int:
        """Give each new entry its group and its best match in it. Return the last group number that is in use."""
        firsts = first_of_each_form([*earlier, *new])
        texts, places = list(firsts.values()), {form: place for place, form in enumerate(firsts)}
        settled = [entry.group for entry in texts if entry.group]
        pairs, embeddings = self._candidates(texts, range(len(settled), len(texts)), len(texts))

        def scores(pairs: Sequence[PlacePair]) -> list[float]:
            return self._scores([(texts[one], texts[other]) for one, other in pairs], embeddings, either_order=True)

        groups = Groups(len(texts), scores, settled)
        groups.join(pairs, self.threshold)

        numbers: dict[int | IndexEntry, int] = dict(enumerate(settled))
        copies = Counter(entry.form for entry in new)
        for entry in new:
            form = entry.form
            entry.group = numbers.setdefault(groups.group_of[places[form]] if form else entry, last_group + 1)
            last_group = max(last_group, entry.group)
            if form and (copies[form] > 1 or firsts[form] is not entry):
                entry.duplicate_of, entry.score, entry.truncated = firsts[form].text, 1.0, firsts[form].truncated
            elif form and (partner := groups.best_partner(places[form])):
                entry.duplicate_of, entry.score = texts[partner[0]].text, partner[1]
        return last_group

    def _candidates(self, texts: Sequence[IndexEntry], new: range, among: int) -> tuple[list[PlacePair], Embeddings]:
        """Embed the texts that lack a vector, and pair the `new` ones with their neighbours among the first `among`."""
        embeddings = Embeddings(self.embedder, {entry.body: entry.vector for entry in texts if entry.vector})
        if not new:
            return [], embeddings
        vectors = embeddings.matrix([entry.body for entry in texts])
        for entry in texts:
            entry.vector = embeddings.vectors[entry.body]
        limits: dict[str, Any] = {"neighbours": self.neighbours, "min_similarity": self.min_similarity}
        return candidates(vectors, new, among, device=self.embedder.device, **limits) if self.scorer else [], embeddings

    def _scores(
        self, pairs: Sequence[tuple[IndexEntry, IndexEntry]], embeddings: Embeddings, *, either_order: bool
    ) -> list[float]:
        """Score each pair on what its texts do not share: whole if the model can read that, and otherwise by parts."""

        def scored(asked: list[ComparedTexts]) -> dict[ComparedTexts, float]:
            near = [pair for pair in asked if embeddings.cosine(*pair) >= self.min_similarity]
            found = self.scorer.probabilities(near, either_order=either_order) if self.scorer else {}
            distant = dict.fromkeys(set(asked).difference(near), 0.0)
            return distant | {pair: self.weigh(found[pair], embeddings.cosine(*pair)) for pair in found}

        bodies = {entry: without_signature(entry.body, embeddings) for entry in dict.fromkeys(chain(*pairs))}
        differing = [differing_parts(bodies[one], bodies[other], embeddings) for one, other in pairs]
        scores = {pair: 0.0 for pair in differing if not all(pair)}
        scores |= scored([pair for pair in differing if all(pair) and sum(map(len, pair)) <= LONGEST_PAIR])
        parts = {
            pair: least_similar_parts(*pair, embeddings) for pair in dict.fromkeys(differing) if pair not in scores
        }
        of_parts = scored([part for sides in parts.values() for part in chain(*sides)])
        for pair, sides in parts.items():
            if all(part in of_parts for part in chain(*sides)):
                scores[pair] = score_of_parts([[of_parts[part] for part in side] for side in sides])
        matches = (pair for pair, score in scores.items() if score >= self.threshold)
        requests = {pair: found for pair in matches if (found := requests_of(*pair))}
        of_requests = scored(list(requests.values()))
        scores |= {pair: limited(scores[pair], by_part=of_requests.get(own, 1)) for pair, own in requests.items()}
        for (one, other), pair in zip(pairs, differing, strict=True):
            if pair not in scores:  # Even a sentence was too long for the model.
                one.truncated = other.truncated = True
        return [scores.get(pair, 0.0) for pair in differing]


def _number(new: dict[IndexEntry, int], last_place: int | None, list_has_ids: bool) -> int | None:
    """Give each new entry that has no id its place, counted on from the index's last. Return the new last place.

    Among rows that have ids it is "row 3", since 3 may be another row's id.
    """
    shift = 0 if last_place is None else last_place + 1 - min(new.values(), default=0)
    for entry, place in new.items():
        if not entry.has_id:
            entry.id = f"row {place + shift}" if list_has_ids else place + shift
    return max(new.values()) + shift if new else last_place


def _kept_entries(everything: Sequence[IndexEntry], listed: Sequence[IndexEntry]) -> dict[int, IndexEntry]:
    """Map each group to its first entry. An edited row takes the place of its own earlier text, which it replaces."""
    kept, in_list = {entry.group: entry for entry in reversed(everything)}, set(listed)
    for entry in listed:
        first = kept[entry.group]
        if first not in in_list and first.has_id and entry.has_id and id_key(first.id) == id_key(entry.id):
            kept[entry.group] = entry
    return kept


def _marks(entry: IndexEntry) -> RowResult:
    return {"truncated": True} if entry.truncated else {}
