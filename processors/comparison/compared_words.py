"""The findings about two texts' words, as the input of FMSR's event comparison."""

from collections.abc import Sequence

from frame_parsing.records import Span, words_in
from processors.comparison.cast import Cast
from processors.comparison.word_findings import FINDINGS, word_findings

_BITS = {finding: 1 << place for place, finding in enumerate(FINDINGS)}
_ARTICLES = frozenset(["a", "an", "the"])


def compared_words(cast: Cast, other: Cast, tokens: Sequence[Span], first_token: int) -> list[list[int]]:
    """For each word that the encoder reads: its first token, the token after its last, and its findings as bits.

    `tokens` are the spans of the text's tokens. Articles and punctuation are left out. An empty text is padding.
    """
    rows = []
    for span, lemma, findings in zip(cast.spans, cast.lemmas, word_findings(cast, other), strict=True):
        if (covered := words_in(span, tokens)) and lemma not in _ARTICLES and any(map(str.isalnum, lemma)):
            rows.append([first_token + covered.start, first_token + covered.stop, sum(_BITS[f] for f in findings)])
    return rows or [[0, 0, 0]]
