"""Which parts of two texts the matcher reads: not what they share, and of long texts only a few sentences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from frame_parsing.text.segmentation import split_sentences, split_words
from frame_parsing.text.spacing import plain_spacing
from framesem.duplicates.embedding import Embeddings
from framesem.duplicates.scorer import TextPair

# So many words in a row are copied, as a template or a signature is.
_COPIED_WORDS = 16
# What is copied goes in pieces of this length, so that a changed word keeps a few around it.
_PIECE_WORDS = 8
# A pair with more characters is judged by its parts.
LONGEST_PAIR = 2_000
_PART_WORDS, _MOST_PARTS = 50, 8
# A remark asks nothing if it moves the opening's embedding by less than this share of what the request does.
_OPENING = "I have been a customer for many years and I am writing to you today with a question about my account."
_REQUEST, _REMARK_SHARE = "Please send a replacement.", 0.5


def differing_parts(first: str, second: str, embeddings: Embeddings) -> TextPair:
    """Return what is left of two texts to judge, without the long stretches that both have.

    Such a stretch would drown out the rest. A result is empty if the other text adds a request to that one. If the
    texts differ only in remarks, such as "Any ideas?", each remark is given after the same neutral opening.
    """
    words = first.casefold().split(), second.casefold().split()
    shared = set(_stretches(words[0])) & set(_stretches(words[1]))
    one, other = (" ".join(_own_pieces(text, shared)) if shared else "" for text in (first, second))
    if not (one or other):
        return plain_spacing(first), plain_spacing(second)
    with_opening = f"{_OPENING} {one}".strip(), f"{_OPENING} {other}".strip()
    request, *remarks = embeddings.matrix([f"{_OPENING} {_REQUEST}", *with_opening]) @ embeddings.matrix([_OPENING])[0]
    return with_opening if 1 - min(remarks) < _REMARK_SHARE * (1 - request) else (one, other)


def least_similar_parts(first: str, second: str, embeddings: Embeddings) -> list[TextPair]:
    """Pair each sentence with its nearest counterpart in the other text, and return the few most distant pairs.

    If the texts differ, they differ there. A counterpart may be two sentences, since a rewording joins and splits them.
    """
    from sentence_transformers.util import dot_score, normalize_embeddings, semantic_search
    from torch import cat

    sentences = [list(_sentence_pieces(text, _PART_WORDS)) for text in (first, second)]
    if not all(sentences):
        return []
    # The single sentences come first, and then each with the next.
    parts = [[*side, *map("{} {}".format, side, side[1:])] for side in sentences]
    vectors = [cat([rows, normalize_embeddings(rows[:-1] + rows[1:])]) for rows in map(embeddings.matrix, sentences)]
    cosines: dict[TextPair, float] = {}
    for own, other in (0, 1), (1, 0):
        nearest = [hit for (hit,) in semantic_search(vectors[own], vectors[other], top_k=1, score_function=dot_score)]
        count = len(sentences[own])
        for place in range(count):
            containing = [place, *(count + start for start in (place - 1, place) if 0 <= start < count - 1)]
            best = max(containing, key=lambda part: nearest[part]["score"])
            pair = {own: parts[own][best], other: parts[other][int(nearest[best]["corpus_id"])]}
            cosines[pair[0], pair[1]] = nearest[best]["score"]
    return sorted(cosines, key=cosines.__getitem__)[:_MOST_PARTS]


def _stretches(words: Sequence[str]) -> list[int]:
    """Return a hash of the `_COPIED_WORDS` words that begin at each place."""
    return [hash(tuple(words[start : start + _COPIED_WORDS])) for start in range(len(words) - _COPIED_WORDS + 1)]


def _own_pieces(text: str, shared: set[int]) -> Iterator[str]:
    """Yield the pieces of the text that have a word outside the `shared` stretches."""
    starts = (start for start, stretch in enumerate(_stretches(text.casefold().split())) if stretch in shared)
    copied = {start + offset for start in starts for offset in range(_COPIED_WORDS)}
    end = 0
    for piece in _sentence_pieces(text, _PIECE_WORDS):
        if not copied.issuperset(range(end, end := end + len(piece.split()))):
            yield piece


def _sentence_pieces(text: str, most_words: int) -> Iterator[str]:
    """Yield all the text's words, in pieces that stay within a sentence."""
    words = split_words(text)
    starts = [words[sentence[0]][0] for sentence in split_sentences(text, words)]
    bounds = [0, *(start for start in starts[1:] if text[start - 1].isspace()), len(text)]
    for start, end in pairwise(bounds):
        sentence = text[start:end].split()
        yield from (" ".join(sentence[at : at + most_words]) for at in range(0, len(sentence), most_words))
