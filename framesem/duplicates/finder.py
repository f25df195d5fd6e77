"""Give each row of a list its group, or its match in another list."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from framesem.duplicates.comparing import TextComparer
from framesem.duplicates.embedding import EMBEDDING_MODEL, MIN_SIMILARITY, NEIGHBOURS, Embeddings, PlacePair, candidates
from framesem.duplicates.entries import DedupeRow, IndexEntry, first_of_each_form, id_key, recognise
from framesem.duplicates.grouping import Groups, Score
from framesem.duplicates.index import Index, growing_index, is_index, read_index
from framesem.duplicates.scorer import DuplicateScorer
from modeling_frames.errors import InputError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

RowResult = dict[str, Any]

THRESHOLD = 0.5


@dataclass(frozen=True)
class Duplicates:
    """What a `DuplicateFinder` found.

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


@dataclass(frozen=True)
class OtherList:
    """The texts that rows are looked up in, and the saved `index` that they are from, if any."""

    entries: list[IndexEntry]
    index: Index | None

    @classmethod
    def read(cls, source: Sequence[DedupeRow] | Path) -> Self:
        """Take some rows, or read an index. It needs no model, so a list that cannot serve is refused at once."""
        if not isinstance(source, Path):
            other = cls(list(map(IndexEntry.of, source)), None)
        elif is_index(source):
            other = cls((index := read_index(source)).entries, index)
        else:
            raise InputError(f"{source} is not an index. To look rows up in a table, give its rows.")
        if not any(entry.form for entry in other.entries):
            raise InputError(f"{source if other.index else 'The other list'} has no text to look up.")
        return other


def result_names(other: OtherList | None) -> Collection[str]:
    """Return the keys that the results may have: those of groups, or of a lookup in the `other` list."""
    if other is None:
        return "group", "group_size", "duplicate_of", "score", "kept", "kept_id", "truncated"
    columns = dict.fromkeys(f"match_{name}" for entry in other.entries for name in entry.cells)
    return "match", "score", *columns, "truncated"


def is_kept(result: RowResult) -> bool:
    """Tell whether a row is the first of its group or, after a lookup, has no match."""
    return result["kept"] if "kept" in result else result["match"] is None


@dataclass(frozen=True)
class DuplicateFinder:
    """Groups rows, or looks them up.

    Attributes:
        embedder: Proposes each text's `neighbours`, down to a cosine of `min_similarity`.
        scorer: Scores those pairs. Without one, only copies of a text are duplicates.
        embedder_name: Stored in a new index, for the message that refuses another model.
    """

    embedder: "SentenceTransformer"
    scorer: DuplicateScorer | None
    threshold: float = THRESHOLD
    neighbours: int = NEIGHBOURS
    min_similarity: float = MIN_SIMILARITY
    embedder_name: str = EMBEDDING_MODEL

    def group(self, rows: Sequence[DedupeRow], index_path: Path | None = None) -> Duplicates:
        """Group the rows that mean the same, with each other and with those of an index, to which they are added."""
        if not index_path:
            return self._group(rows, None)
        with growing_index(index_path) as index:
            index.use_embedder(self.embedder, self.embedder_name)
            return self._group(rows, index)

    def look_up(self, rows: Sequence[DedupeRow], other_list: OtherList) -> Duplicates:
        """Find each row's best match in another list."""
        if other_list.index:
            other_list.index.use_embedder(self.embedder, self.embedder_name)
        entries, known = list(map(IndexEntry.of, rows)), other_list.entries
        firsts, old = first_of_each_form([*known, *entries]), first_of_each_form(known)
        texts = list(firsts.values())
        best = {entry: (entry, 1.0) for entry in old.values()}
        pairs, scores = self._candidates(texts, range(len(old), len(texts)), len(old), either_order=False)
        for score, (one, other) in sorted(zip(scores(pairs), pairs, strict=True), key=lambda scored: scored[0]):
            if score >= self.threshold:
                best[texts[one]] = texts[other], score
        empty = dict.fromkeys(["match", "score", *(f"match_{name}" for name in known[0].cells)])

        def result(entry: IndexEntry) -> RowResult:
            if (first := firsts.get(entry.form, entry)) not in best:
                return empty | _marks(first)
            match, score = best[first]
            cells = {f"match_{name}": cell for name, cell in match.cells.items()}
            return empty | {"match": match.text, "score": score} | cells | (_marks(first) if first is not match else {})

        return Duplicates(list(map(result, entries)))

    def _group(self, rows: Sequence[DedupeRow], index: Index | None) -> Duplicates:
        """Group the new rows. A row that is already in the index gets its earlier answer."""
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

    def _assign_groups(self, new: Sequence[IndexEntry], earlier: Sequence[IndexEntry], last_group: int) -> int:
        """Give each new entry its group and its best match in it. Return the last group number that is in use."""
        firsts = first_of_each_form([*earlier, *new])
        texts, places = list(firsts.values()), {form: place for place, form in enumerate(firsts)}
        settled = [entry.group for entry in texts if entry.group]
        pairs, scores = self._candidates(texts, range(len(settled), len(texts)), len(texts), either_order=True)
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

    def _candidates(
        self, texts: Sequence[IndexEntry], new: range, among: int, *, either_order: bool
    ) -> tuple[list[PlacePair], Score]:
        """Return each `new` text paired with its neighbours among the first `among`, and a function that scores pairs.

        The texts that lack a vector get one, even if there is no scorer, since an index stores it.
        """
        embeddings = Embeddings(self.embedder, {entry.body: entry.vector for entry in texts if entry.vector})
        if new:
            vectors = embeddings.matrix([entry.body for entry in texts])
            for entry in texts:
                entry.vector = embeddings.vectors[entry.body]
        if not (new and self.scorer):
            return [], lambda _: []
        limits: dict[str, Any] = {"neighbours": self.neighbours, "min_similarity": self.min_similarity}
        comparer = TextComparer(texts, embeddings, self.scorer, self.threshold, self.min_similarity, either_order)
        return candidates(vectors, new, among, device=self.embedder.device, **limits), comparer.scores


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
