"""The checker's input, in training and in use: a premise, a question and several claims, read in one pass.

    [CLS] premise [SEP] question [CLS] first claim [CLS] second claim [SEP]

The model labels each token. The [CLS] before a claim has the claim's label, and each of its words has its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from frame_parsing.records import Span
from frame_parsing.text.quantities import respell
from framesem.checking.retrieval import Premise, SourceIndex, premise_text
from framesem.checking.sentences import Sentence
from processors.tokenizing import TOKENIZER_LOCK, encodable

# Only a sentence of very long words, or of another script, has more.
_MOST_SENTENCE_TOKENS = 256
_MOST_QUESTION_TOKENS = 96
# A short claim needs less of the source, and is then checked sooner.
_LEAST_PREMISE_TOKENS, _PREMISE_TOKENS_PER_TOKEN = 200, 5


class Query(NamedTuple):
    premise: Premise
    claims: tuple[Sentence, ...]
    question: str = ""


class EncodedClaim(NamedTuple):
    """`marker` is the position of its [CLS]. `words` maps the position of each token to its span in the answer."""

    marker: int
    words: dict[int, Span]
    is_truncated: bool


class EncodedQuery(NamedTuple):
    input_ids: list[int]
    claims: list[EncodedClaim]


@dataclass(frozen=True)
class QueryEncoder:
    """Makes queries of at most `premise_tokens` from the source and about `claim_tokens` from the answer."""

    tokenizer: Any
    premise_tokens: int
    claim_tokens: int

    def queries(
        self, index: SourceIndex, claims: Sequence[Sentence], question: str, among: Premise | None = None
    ) -> Iterator[Query]:
        """Yield a query for each run of claims. The runs are about equally long."""
        lengths = [self.length(claim.text) for claim in claims]
        runs = -(-sum(lengths) // self.claim_tokens)
        start, done = 0, 0
        for end, length in enumerate(lengths, 1):
            done += length
            if end == len(claims) or done + lengths[end] / 2 > sum(lengths) / runs:
                # The sentence before the run says who "she" is.
                context = f"{question} {claims[start - 1].text}" if start and claims[start].leans_back else question
                wanted = [search_text(claims, position, question) for position in range(start, end)]
                most = min(self.premise_tokens, _LEAST_PREMISE_TOKENS + _PREMISE_TOKENS_PER_TOKEN * done)
                premise = index.premise(wanted, most, self.length, among)
                yield Query(premise, tuple(claims[start:end]), context.strip())
                start, done = end, 0

    def encode(self, query: Query) -> EncodedQuery:
        cls, sep, premise = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id, premise_text(query.premise)
        premise_ids, most = self._tokens(premise)["input_ids"], max(self.premise_tokens, _MOST_SENTENCE_TOKENS)
        ids = [cls, *premise_ids[:most], sep, *self._tokens(query.question)["input_ids"][-_MOST_QUESTION_TOKENS:]]
        claims = []
        for claim in query.claims:
            respelled = respell(claim.text, like=premise)
            tokens, marker = self._tokens(respelled.text), len(ids)
            spans = map(respelled.as_given, tokens["offset_mapping"][:_MOST_SENTENCE_TOKENS])
            context = len(claim.text) - len(claim.body)
            words = {place: claim.as_given(*span) for place, span in enumerate(spans, marker + 1) if span[1] > context}
            ids += [cls, *tokens["input_ids"][:_MOST_SENTENCE_TOKENS]]
            is_truncated = len(tokens["input_ids"]) > _MOST_SENTENCE_TOKENS or len(premise_ids) > most
            claims.append(EncodedClaim(marker, words, is_truncated))
        return EncodedQuery([*ids, sep], claims)

    def length(self, text: str) -> int:
        return len(self._tokens(text)["input_ids"]) + 1

    def _tokens(self, text: str) -> Any:
        options = {"add_special_tokens": False, "split_special_tokens": True, "return_offsets_mapping": True}
        with TOKENIZER_LOCK:
            return self.tokenizer(encodable(text), verbose=False, **options)


def search_text(claims: Sequence[Sentence], position: int, question: str) -> str:
    """Return the words to find a claim's evidence by. A short answer, such as "Yes.", needs its question's."""
    claim = claims[position]
    return f"{question} {claim.text}" if len(claim.body.split()) < 5 else claim.text
