"""Duplicates in a list of texts: an embedding proposes pairs, a matcher judges them, and the verdicts make groups."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# On QQP's dev questions, the fewest candidates that hold 95% of the labelled duplicates.
NEIGHBOURS, MIN_SIMILARITY = 20, 0.65

Pair = tuple[int, int]


def plain_form(text: str) -> str:
    """Texts that differ only in case and spacing are the same, and need no judge."""
    return " ".join(text.casefold().split())


def load_embedder(name: str, device: Any) -> Any:
    from sentence_transformers import SentenceTransformer

    from modeling_frames.hub_files import cached_first, for_auto_model, quiet_loading

    hub_options = cached_first(name, {}, "1_Pooling/config.json")
    with quiet_loading(name):
        return SentenceTransformer(name, device=str(device), model_kwargs=for_auto_model(hub_options), **hub_options)


def candidates(
    embedder: Any, texts: Sequence[str], others: Sequence[str] | None, *, neighbours: int, min_similarity: float
) -> dict[Pair, float]:
    """The cosines of each text with its nearest `others`, by their indices; without others, with the nearest texts."""
    from sentence_transformers.util import semantic_search

    from processors.tokenizing import encodable

    if not texts or others == []:
        return {}

    def embedded(part: Sequence[str]) -> Any:
        shown = len(part) > 1000
        return embedder.encode(list(map(encodable, part)), convert_to_tensor=True, show_progress_bar=shown)

    vectors = embedded(texts)
    # Within one list, each text also finds itself.
    found = semantic_search(vectors, embedded(others) if others else vectors, top_k=neighbours + (not others))
    pairs: dict[Pair, float] = {}
    for one, hits in enumerate(found):
        for other, cosine in ((int(hit["corpus_id"]), hit["score"]) for hit in hits):
            if cosine >= min_similarity and (others or one != other):
                pairs[(one, other) if others or one < other else (other, one)] = cosine
    return dict(sorted(pairs.items()))


def groups(count: int, scores: Mapping[Pair, float], threshold: float) -> list[int]:
    """For each text, the first text of its group.

    Surest pairs first, two groups join if the pairs that were judged between them pass the threshold on average. So
    one wrong verdict does not chain two groups that the others keep apart.
    """
    group_of, members = list(range(count)), {text: [text] for text in range(count)}
    judged: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, other), score in scores.items():
        judged[one][other] = judged[other][one] = score
    for pair in sorted((pair for pair in scores if scores[pair] >= threshold), key=lambda pair: -scores[pair]):
        small, large = sorted((group_of[text] for text in pair), key=lambda group: len(members[group]))
        if small != large:
            between = [s for text in members[small] for other, s in judged[text].items() if group_of[other] == large]
            if sum(between) >= threshold * len(between):
                for text in members[small]:
                    group_of[text] = large
                members[large] += members.pop(small)
    firsts = {group: min(texts) for group, texts in members.items()}
    return [firsts[group] for group in group_of]


def best_partners(scores: Iterable[tuple[Pair, float]]) -> dict[int, tuple[int, float]]:
    """For the first of each pair, the second that scores most, and that score."""
    return {one: (other, score) for (one, other), score in sorted(scores, key=lambda entry: entry[1])}
