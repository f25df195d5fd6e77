"""Turn a training case into token ids, with the labels that each token may have."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from frame_parsing.records import Span
from framesem.checking.labels import LABELS
from framesem.checking.queries import EncodedQuery, QueryEncoder
from framesem.checking.retrieval import SourceIndex, terms
from framesem.checking.sentences import Sentence, claim_sentences
from framesem.checking.sources import read_source
from maintenance.checker.cases import DISPUTED, NO_CLAIM, SUPPORTED, Case, Piece


class Features(NamedTuple):
    """`claims` and `words` map a token's position to a mask of the labels that are right for it."""

    input_ids: list[int]
    claims: dict[int, list[bool]]
    words: dict[int, list[bool]]


def case_features(case: Case, encoder: QueryEncoder) -> list[Features]:
    """Read a case exactly as `check` reads its input, and label the claims and words of each query."""
    pieces = [piece for claim in case.claims for piece in (*claim, Piece(" ", NO_CLAIM))]
    ends = list(accumulate(len(piece.text) for piece in pieces))
    placed = [((end - len(piece.text), end), piece) for piece, end in zip(pieces, ends, strict=True)]
    index = SourceIndex(read_source(case.passages if len(case.passages) > 1 else case.passages[0]))
    claims = claim_sentences("".join(piece.text for piece in pieces), index.source)
    queries = encoder.queries(index, claims, case.question)
    return [_labelled(encoder.encode(query), query.claims, placed, index) for query in queries]


def _labelled(
    encoded: EncodedQuery, claims: Sequence[Sentence], placed: Sequence[tuple[Span, Piece]], index: SourceIndex
) -> Features:
    features = Features(encoded.input_ids, {}, {})
    for claim, (marker, words, _) in zip(claims, encoded.claims, strict=True):
        own = list(_overlapping(claim.span, placed))
        errors = [(span, piece) for span, piece in own if not piece.labels & (SUPPORTED | NO_CLAIM)]
        # If an error is somewhere in several sentences, nothing is known of each.
        if not own or any(not piece.exact and len(piece.text) > len(claim.given) + 20 for _, piece in errors):
            continue
        labels = frozenset().union(*(piece.labels for _, piece in errors)) or _faithful_labels(claim, own, index)
        features.claims[marker] = _mask(labels)
        for position, word in words.items():
            for _, piece in _overlapping(word, own):
                if piece.exact and piece.labels != DISPUTED:
                    is_error = not piece.labels & (SUPPORTED | NO_CLAIM)
                    features.words[position] = _mask(piece.labels if is_error else SUPPORTED | NO_CLAIM)
    return features


def _faithful_labels(claim: Sentence, own: Sequence[tuple[Span, Piece]], index: SourceIndex) -> frozenset[str]:
    labels = {piece.labels for _, piece in own if any(map(str.isalnum, piece.text))}
    if labels <= {NO_CLAIM}:
        return NO_CLAIM
    if claim.introduces:
        return SUPPORTED | NO_CLAIM
    if SUPPORTED in labels:
        return SUPPORTED
    # The data set does not say. A sentence that draws on the source's words is a claim.
    drawn = terms(claim.body) & terms(" ".join(one.text for one in index.evidence(claim.body)))
    is_about_the_source = not terms(claim.body).isdisjoint(terms("passage information context question unable"))
    return SUPPORTED if len(drawn) >= 3 and not is_about_the_source else SUPPORTED | NO_CLAIM


def _overlapping(span: Span, placed: Sequence[tuple[Span, Piece]]) -> Iterator[tuple[Span, Piece]]:
    return ((other, piece) for other, piece in placed if max(span[0], other[0]) < min(span[1], other[1]))


def _mask(labels: frozenset[str]) -> list[bool]:
    return [label in labels for label in LABELS]
