"""Turn a training case into token ids, with the labels that each token may have."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from frame_parsing.records import Span
from framesem.checking.labels import LABELS
from framesem.checking.queries import QueryEncoder, claims_in_context
from framesem.checking.retrieval import SourceIndex
from framesem.checking.sentences import Sentence, claim_sentences
from framesem.checking.terms import terms
from maintenance.checker.cases import NO_CLAIM, SUPPORTED, Case, Piece


class Features(NamedTuple):
    """A claim's tokens. `labels` masks the labels that are right for the claim, and `words` those for each word."""

    input_ids: list[int]
    labels: list[bool]
    words: dict[int, list[bool]]


def case_features(
    case: Case, index: SourceIndex, encoder: QueryEncoder, keeps: Callable[[frozenset[str]], bool] = bool
) -> list[Features]:
    """Read a case as `check` reads its input, and label each claim and its words. `keeps` chooses by the labels."""
    pieces = [piece for claim in case.claims for piece in (*claim, Piece(" ", NO_CLAIM))]
    ends = list(accumulate(len(piece.text) for piece in pieces))
    placed = [((end - len(piece.text), end), piece) for piece, end in zip(pieces, ends, strict=True)]
    sentences = claim_sentences("".join(piece.text for piece in pieces), index.source)
    features = []
    for claim in claims_in_context(sentences, case.question):
        own = list(_overlapping(claim.sentence.span, placed))
        errors = [piece for _, piece in own if _is_error(piece)]
        # If an error is somewhere in several sentences, nothing is known of each.
        if any(not piece.exact and len(piece.text) > len(claim.sentence.given) + 20 for piece in errors):
            continue
        labels = frozenset().union(*(piece.labels for piece in errors)) or _faithful_labels(claim.sentence, own, index)
        if not keeps(labels):
            continue
        encoded = encoder.encode(encoder.query(index, claim))
        words = {
            position: label_mask(piece.labels if _is_error(piece) else SUPPORTED | NO_CLAIM)
            for position, word in encoded.words.items()
            for _, piece in _overlapping(word, own)
            if piece.exact
        }
        features.append(Features(encoded.input_ids, label_mask(labels), words))
    return features


def _is_error(piece: Piece) -> bool:
    return piece.labels.isdisjoint(SUPPORTED | NO_CLAIM)


def _faithful_labels(claim: Sentence, own: Sequence[tuple[Span, Piece]], index: SourceIndex) -> frozenset[str]:
    labels = {piece.labels for _, piece in own if any(map(str.isalnum, piece.text))}
    if labels <= {NO_CLAIM}:
        return NO_CLAIM
    if claim.introduces:
        return SUPPORTED | NO_CLAIM
    if SUPPORTED in labels:
        return SUPPORTED
    # The data set does not say. A sentence that draws on the source's words is a claim.
    drawn = [term for term in terms(claim.body) if term in index.terms]
    is_about_the_source = not terms(claim.body).isdisjoint(terms("passage information context question unable"))
    return SUPPORTED if len(drawn) >= 4 and not is_about_the_source else SUPPORTED | NO_CLAIM


def _overlapping(span: Span, placed: Sequence[tuple[Span, Piece]]) -> Iterator[tuple[Span, Piece]]:
    return ((other, piece) for other, piece in placed if max(span[0], other[0]) < min(span[1], other[1]))


def label_mask(labels: frozenset[str]) -> list[bool]:
    return [label in labels for label in LABELS]
