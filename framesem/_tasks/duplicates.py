"""Duplicates in a list of texts: an embedding proposes pairs, a matcher judges them, and the verdicts make groups."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from frame_parsing.text.spacing import plain_spacing

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# On QQP's dev questions, the fewest candidates that hold 95% of the labelled duplicates.
NEIGHBOURS, MIN_SIMILARITY = 20, 0.65
# So many words in a row are copied, as a template or a signature is.
_COPIED_WORDS = 16
# Up to eight words of one sentence.
_PIECE = re.compile(r"(?:\S+(?<![.!?:]) ){0,7}\S+")

Pair = tuple[int, int]


def plain_form(text: str) -> str:
    """Texts that differ only in case and spacing are the same, and need no judge."""
    return plain_spacing(text).casefold()


def own_parts(first: str, second: str) -> tuple[str, str]:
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
