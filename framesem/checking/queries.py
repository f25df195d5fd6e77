"""The checker's input, in training and in use. It is an NLI pair, in which the claim may follow its context:

    [CLS] premise [SEP] claim [SEP]
    [CLS] premise [SEP] the question, or the sentence before [CLS] claim [SEP]

The model labels each token. The first has the claim's label, and each word of the claim has its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from frame_parsing.records import Span
from frame_parsing.text.quantities import respell
from framesem.checking.premises import Premise, premise_text
from framesem.checking.retrieval import SourceIndex
from framesem.checking.sentences import Sentence
from framesem.checking.terms import dates_in_words
from processors.tokenizing import TOKENIZER_LOCK, encodable

# Only a sentence of very long words, or of another script, has more.
_MOST_SENTENCE_TOKENS = 256
_MOST_CONTEXT_TOKENS = 96
# A short claim needs less of the source, and is then checked sooner. It gets this share, and more for each token.
_LEAST_PREMISE, _PREMISE_PER_TOKEN = 0.3, 0.02
# A claim of fewer words is read with its question. One of very few, such as "Yes.", is searched for with it too.
_SHORT_WORDS, _VERY_SHORT_WORDS = 8, 5
# What a pronoun stands for is mostly among the first words of the sentence before.
_SUBJECT_WORDS = 4


class Claim(NamedTuple):
    """A sentence of an answer, with the words that a model reads before it and those that find its evidence."""

    sentence: Sentence
    context: str
    search_text: str


class Query(NamedTuple):
    premise: Premise
    claim: Claim


class EncodedQuery(NamedTuple):
    """`words` maps the position of each token of the claim to its span in the answer."""

    input_ids: list[int]
    words: dict[int, Span]
    is_truncated: bool


def claims_in_context(sentences: Sequence[Sentence], question: str) -> list[Claim]:
    """Give a short sentence its question, and one that opens with a pronoun the sentence before it."""
    claims = []
    for position, sentence in enumerate(sentences):
        words = len(sentence.body.split())
        before = sentences[position - 1].text if sentence.leans_back else ""
        context = f"{question * (words < _SHORT_WORDS)} {before}"
        search_text = (
            f"{question * (words < _VERY_SHORT_WORDS)} {' '.join(before.split()[:_SUBJECT_WORDS])} {sentence.text}"
        )
        claims.append(Claim(sentence, context.strip(), search_text.strip()))
    return claims


@dataclass(frozen=True)
class QueryEncoder:
    """Makes a checker's queries, each with at most `premise_tokens` of the source, and turns them into tokens."""

    tokenizer: Any
    premise_tokens: int

    def query(self, index: SourceIndex, claim: Claim, among: Premise | None = None) -> Query:
        share = min(_LEAST_PREMISE + _PREMISE_PER_TOKEN * self.length(claim.search_text), 1)
        return Query(index.premise(claim.search_text, round(share * self.premise_tokens), self.length, among), claim)

    def encode(self, query: Query) -> EncodedQuery:
        cls, sep, sentence = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id, query.claim.sentence
        premise = premise_text(query.premise)
        if dates_in_words(sentence.text) == sentence.text:
            premise = dates_in_words(premise)
        respelled = respell(sentence.text, like=premise)
        premise_ids, context_ids = (self._tokens(text)["input_ids"] for text in (premise, query.claim.context))
        tokens, most = self._tokens(respelled.text), max(self.premise_tokens, _MOST_SENTENCE_TOKENS)
        ids = [cls, *premise_ids[:most], sep, *context_ids[-_MOST_CONTEXT_TOKENS:], *[cls] * bool(context_ids)]
        spans = enumerate(map(respelled.as_given, tokens["offset_mapping"][:most]), len(ids))
        # A lead-in or a heading comes first in the sentence's text, but stands elsewhere in the answer.
        body_start = len(sentence.text) - len(sentence.body)
        words = {place: sentence.as_given(start, end) for place, (start, end) in spans if end > body_start}
        is_truncated = max(len(premise_ids), len(tokens["input_ids"])) > most
        return EncodedQuery([*ids, *tokens["input_ids"][:most], sep], words, is_truncated)

    def length(self, text: str) -> int:
        return len(self._tokens(text)["input_ids"]) + 1

    def _tokens(self, text: str) -> Any:
        options = {"add_special_tokens": False, "split_special_tokens": True, "return_offsets_mapping": True}
        with TOKENIZER_LOCK:
            return self.tokenizer(encodable(text), verbose=False, **options)
