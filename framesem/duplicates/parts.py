"""Choose the parts of two texts that the matcher reads: those that differ, and of long texts a few sentences."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from frame_parsing.text.documents import read_words
from frame_parsing.text.spacing import plain_spacing
from framesem.duplicates.courtesies import possible_signatures, without_courtesies
from framesem.duplicates.embedding import Embeddings
from framesem.duplicates.scorer import ComparedTexts

# So many words in a row are copied, as a template or a signature is.
_COPIED_WORDS = 16
# A changed word is read with this many of its sentence on each side.
_CONTEXT_WORDS = 6
_PART_WORDS, _PARTS_OF_A_TEXT = 50, 4
# A remark asks nothing if it moves the opening's embedding by less than this share of what the request does.
_OPENING = "I have been a customer for many years and I am writing to you today with a question about my account."
_REQUEST, _REMARK_SHARE = "Please send a replacement.", 0.5
# From this many sentences on, a story that two texts share can drown out what they ask.
_STORY_SENTENCES = 3
_ASKS = re.compile(
    r"\?$|\b(?:please|pls|kindly|(?:i|we)(?:(?: \w+)? (?:want|need|expect|demand|would like)|['’]d like))\b"
    r"|^(?:just |now |so )?(?:cancel|change|close|delete|fix|give|refund|remove|repair|replace|send|stop|tell)\b",
    re.IGNORECASE,
)
# A request that has only these words, such as "What should I do now?", goes with any story.
_VAGUE = re.compile(
    r"(?:\W*+(?:[a-z]{1,3}|about|advi[cs]e|asap|could|going|happen\w*|help\w*|ideas?|into|issue|know|like|look|need"
    r"|next|normal|please|problem|resolved?|should|some\w*|sort\w*|tell|that|this|today|want|what|with|would|wrong)"
    r"\b)*+\W*",
    re.IGNORECASE,
)
# A name is a person's if its vector is at least this far along the way from the things' mean to the people's.
_PEOPLE = "James Miller,Sarah Jones,Mohammed Khan,Li Wang,Elena Petrova,Carlos Silva,Anita Patel,Chidi Okafor,"
_PEOPLE += "David,Emma,Kate,Joe"
_THINGS = "Account Settings,Delivery,Green Jacket,Coffee Maker,Standard Tier,Berlin,Bristol,California,Linux,"
_THINGS += "Apple Watch,Friday,Done"
_PERSON_SHARE = 0.42


def without_signature(text: str, embeddings: Embeddings) -> str:
    """Return the text without a signature that has no sign-off: a person's name, and perhaps a post and a firm."""
    for start, name in possible_signatures(text):
        people, things = (embeddings.matrix(names.split(",")).mean(0) for names in (_PEOPLE, _THINGS))
        if (embeddings.matrix([name])[0] - things) @ (way := people - things) > _PERSON_SHARE * way @ way:
            return without_courtesies(text[:start])
    return text


def differing_parts(first: str, second: str, embeddings: Embeddings) -> ComparedTexts:
    """Return what is left of two texts to judge, without the long stretches that both have.

    Such a stretch would drown out the rest. A result is empty if the other text adds a request to that one. If the
    texts differ only in remarks, such as "Any ideas?", each remark is given after the same neutral opening.
    """
    whole = plain_spacing(first), plain_spacing(second)
    if not (shared := set(_stretches(first)) & set(_stretches(second))):
        return whole
    one, other = (_own_words(text, shared, _CONTEXT_WORDS) for text in (first, second))
    if not (one and other):
        # An addition has no counterpart, so the words around it would count as added too.
        one, other = (_own_words(text, shared, 0) for text in (first, second))
    if not (one or other):
        return whole
    with_opening = f"{_OPENING} {one}".strip(), f"{_OPENING} {other}".strip()
    request, *remarks = embeddings.matrix([f"{_OPENING} {_REQUEST}", *with_opening]) @ embeddings.matrix([_OPENING])[0]
    if 1 - min(remarks) >= _REMARK_SHARE * (1 - request):
        return one, other
    # A matcher takes any added question for a second request.
    is_vague = not (one and other) and (one or other).endswith("?") and _VAGUE.fullmatch(one or other)
    return (_OPENING, _OPENING) if is_vague else with_opening


def requests_of(first: str, second: str) -> ComparedTexts | None:
    """Return the sentences in which each of two stories asks for something, if both do."""

    def requests(text: str) -> str:
        sentences = [" ".join(words) for words in _sentences(text)]
        asking = filter(_ASKS.search, sentences if len(sentences) >= _STORY_SENTENCES else ())
        return " ".join(sentence for sentence in asking if not _VAGUE.fullmatch(sentence))

    return found if all(found := (requests(first), requests(second))) else None


def least_similar_parts(first: str, second: str, embeddings: Embeddings) -> list[list[ComparedTexts]]:
    """Pair each sentence with its nearest counterpart in the other text. Return each text's most distant pairs.

    If the texts differ, they differ there. A counterpart may be two sentences, since a rewording joins and splits them.
    """
    from sentence_transformers.util import dot_score, normalize_embeddings, semantic_search
    from torch import cat

    sentences = [list(_parts(text)) for text in (first, second)]
    # The single sentences come first, and then each with the next.
    parts = [[*side, *map(" ".join, pairwise(side))] for side in sentences]
    vectors = [cat([rows, normalize_embeddings(rows[:-1] + rows[1:])]) for rows in map(embeddings.matrix, sentences)]

    def most_distant(own: int, other: int) -> list[ComparedTexts]:
        nearest = [hit for (hit,) in semantic_search(vectors[own], vectors[other], top_k=1, score_function=dot_score)]
        count, scores = len(sentences[own]), [hit["score"] for hit in nearest]
        # Two sentences count as one only if the other text joins them. Otherwise one could hide behind its neighbour.
        joined = {
            start
            for start, hit in enumerate(nearest[count:])
            if hit["corpus_id"] < len(sentences[other]) and hit["score"] > max(scores[start : start + 2])
        }
        cosines: dict[ComparedTexts, float] = {}
        for place in range(count):
            best = max([place, *(count + start for start in {place - 1, place} & joined)], key=scores.__getitem__)
            pair = {own: parts[own][best], other: parts[other][int(nearest[best]["corpus_id"])]}
            cosines[pair[0], pair[1]] = scores[best]
        return sorted(cosines, key=cosines.__getitem__)[:_PARTS_OF_A_TEXT]

    return [most_distant(0, 1), most_distant(1, 0)]


def _stretches(text: str) -> list[int]:
    """Return a hash of the `_COPIED_WORDS` words that begin at each word. Case and final stops are ignored."""
    words = [word.rstrip(".,!") for word in text.casefold().split()]
    return [hash(tuple(words[start : start + _COPIED_WORDS])) for start in range(len(words) - _COPIED_WORDS + 1)]


def _own_words(text: str, shared: set[int], context: int) -> str:
    """Return the words outside the `shared` stretches, with so many words of `context` from their sentences."""
    starts = [start for start, stretch in enumerate(_stretches(text)) if stretch in shared]
    copied = _covered(starts, _COPIED_WORDS)
    # Where two stretches meet inside a sentence, the other text has something between them.
    seams = {later for earlier, later in pairwise(starts) if later == earlier + _COPIED_WORDS}
    own, end = [], 0
    for words in _sentences(text):
        places = range(end, end := end + len(words))
        near = _covered((place - context for place in places if place not in copied), 2 * context + 1)
        near |= _covered((place - context for place in places[1:] if place in seams), 2 * context)
        own += [word for place, word in zip(places, words, strict=True) if place in near]
    return " ".join(own)


def _covered(starts: Iterable[int], length: int) -> set[int]:
    return {start + offset for start in starts for offset in range(length)}


def _parts(text: str) -> Iterator[str]:
    """Yield the sentences of a text, long ones in pieces."""
    for words in _sentences(text):
        yield from (" ".join(words[at : at + _PART_WORDS]) for at in range(0, len(words), _PART_WORDS))


@lru_cache(maxsize=64)
def _sentences(text: str) -> list[list[str]]:
    """Split all that lies between white space into sentences. A text is compared with several others in turn."""
    starts = [start for (_, (start, _)), *_ in read_words(text)]
    bounds = [0, *(start for start in starts[1:] if text[start - 1].isspace()), len(text)]
    return [text[start:end].split() for start, end in pairwise(bounds)]
