"""Score claims against premises: with the bundled checker, or with any NLI model."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from frame_parsing.records import Span
from frame_parsing.text.quantities import respell
from framesem.checking.labels import is_checker
from framesem.checking.premises import Premise, premise_text
from framesem.checking.queries import Claim, EncodedQuery, Query, QueryEncoder
from framesem.checking.retrieval import SourceIndex
from framesem.checking.sources import Source
from modeling_frames.backbones import longest_input
from modeling_frames.errors import InputError
from modeling_frames.label_names import label_key
from processors.tokenizing import TOKENIZER_LOCK, encodable
from processors.unknown_tokens import is_unreadable

_ENTAILMENT = {"entailment", "entailed", "entails", "entail", "supported", "supports", "support"}
_CONTRADICTION = {"contradiction", "contradicted", "contradicts", "contradict", "refuted", "refutes"}
# On a CPU, larger batches are no faster. Attention's memory grows with the square of an input's length.
_TOKENS_AT_ONCE = {"cpu": 1024, "other": 16_384}
_PAIRS_AT_ONCE = 32
_SURELY_NO_CLAIM = 0.7
# In a shorter source, a claim's own words are enough to find its premise.
_EMBEDDED_CHARACTERS = 4000
# The allowance for a long answer grows no further, so that an error cannot hide among very many claims.
_MOST_CLAIMS = 12


class Matcher(NamedTuple):
    """A model with what prepares its input. A transformers pipeline has the same three attributes."""

    model: Any
    tokenizer: Any
    processor: Any = None


class ClaimScore(NamedTuple):
    """What a model says of one claim, given one premise.

    Attributes:
        support: The probability that the claim says nothing that the premise does not support.
        is_denied: Whether a lack of support is a contradiction, rather than silence.
        unsupported: The tokens that lack support, as spans of the answer.
    """

    premise: Premise
    support: float
    is_denied: bool = False
    is_claim: bool = True
    unsupported: tuple[Span, ...] = ()
    truncated: bool = False
    unreadable: bool = False

    def with_odds_times(self, factor: float) -> "ClaimScore":
        return self._replace(support=factor * self.support / (1 + (factor - 1) * self.support))


class Calibration(NamedTuple):
    """A score's log-odds are `slope` × the model's, plus `intercept`, plus `length` × `log_claims` of the answer."""

    slope: float = 1
    intercept: float = 0
    length: float = 0


class CheckerScorer:
    """A token classifier that was trained for this job. It labels a claim and each of its words."""

    finds_conflicts = True

    def __init__(self, matcher: Matcher) -> None:
        self._model = matcher.model
        self._encoder = QueryEncoder(matcher.tokenizer, matcher.model.config.premise_tokens)

    @staticmethod
    def needs_vectors(source: Source) -> bool:
        return len(source.text) >= _EMBEDDED_CHARACTERS

    def allowance(self, claims: int) -> float:
        """Return the factor on each claim's odds that keeps a long answer from failing by chance."""
        return math.exp(self._calibration.length * log_claims(claims))

    @property
    def _calibration(self) -> Calibration:
        return Calibration(**getattr(self._model.config, "calibration", {}))

    def queries(self, index: SourceIndex, claim: Claim, among: Premise | None = None) -> list[Query]:
        return [self._encoder.query(index, claim, among)]

    def score(self, queries: Sequence[Query]) -> list[ClaimScore]:
        encoded = list(map(self._encoder.encode, queries))
        probabilities = dict(self._probabilities(encoded))
        return [self._score(query, encoded[place], probabilities[place]) for place, query in enumerate(queries)]

    def _probabilities(self, encoded: Sequence[EncodedQuery]) -> Iterator[tuple[int, Tensor]]:
        """Yield each query's place, and the probabilities of its tokens' labels. The longest go first."""
        left = sorted(range(len(encoded)), key=lambda place: -len(encoded[place].input_ids))
        most = _TOKENS_AT_ONCE.get(self._model.device.type, _TOKENS_AT_ONCE["other"])
        while left:
            size = max(most // len(encoded[left[0]].input_ids), 1)
            batch, left = left[:size], left[size:]
            rows = [torch.tensor(encoded[place].input_ids) for place in batch]
            ids = pad_sequence(rows, batch_first=True, padding_value=-1).to(self._model.device)
            logits = self._model(input_ids=ids.clamp(min=0), attention_mask=(ids >= 0).long()).logits
            yield from zip(batch, logits.double().softmax(-1).cpu(), strict=True)

    def _score(self, query: Query, encoded: EncodedQuery, probabilities: Tensor) -> ClaimScore:
        _, contradicted, not_found, no_claim = probabilities.unbind(-1)
        errors, claim = contradicted + not_found, query.claim.sentence.text
        # To take a claim for a courtesy would let it through unchecked, so the model must be sure of that.
        is_claim = bool(no_claim[0] < _SURELY_NO_CLAIM)
        error = errors[0] / (1 - no_claim[0]) if is_claim else errors[0]
        slope, intercept, _ = self._calibration
        word_errors = dict(zip(encoded.words, errors[list(encoded.words)].tolist(), strict=True))
        # A claim that fails always has its most doubtful words marked.
        least = max(word_errors.values(), default=0) / 2
        tokenizer, limit = self._encoder.tokenizer, len(encoded.input_ids)
        return ClaimScore(
            query.premise,
            support=(intercept - slope * error.logit(1e-9)).sigmoid().item(),
            is_denied=bool(contradicted[0] > not_found[0]),
            is_claim=is_claim,
            unsupported=tuple(span for place, span in encoded.words.items() if word_errors[place] >= least),
            truncated=encoded.is_truncated,
            unreadable=not claim.isascii() and is_unreadable(premise_text(query.premise), claim, tokenizer, limit),
        )


class NLIScorer:
    """A classifier of pairs, FMSR or a plain cross-encoder, whose labels are known by their names."""

    finds_conflicts = False

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, labels = matcher, matcher.model.config.id2label
        self._entailment, self._contradiction = (
            next((index for index, label in labels.items() if label_key(label) in names), None)
            for names in (_ENTAILMENT, _CONTRADICTION)
        )
        if len(labels) < 2 or self._entailment is None:
            found = list(labels.values())
            raise InputError(f"Checking needs an NLI model, with a label named entailment. This one has {found}.")
        config, processor = matcher.model.config, matcher.processor
        self._featurize = partial(processor, layers=config.parsed_layers) if processor else matcher.tokenizer
        self._limit = (
            processor.max_length if processor else min(matcher.tokenizer.model_max_length, longest_input(config))
        )

    @staticmethod
    def needs_vectors(source: Source) -> bool:
        return True

    def allowance(self, claims: int) -> float:
        return 1

    def queries(self, index: SourceIndex, claim: Claim, among: Premise | None = None) -> list[Query]:
        """The premises are short, since each sentence that does not bear on a claim makes the model less sure."""
        closest = ((sentence,) for sentence in index.closest(claim.search_text, 2, among))
        return [
            Query(premise, claim) for premise in dict.fromkeys([index.evidence(claim.search_text, among), *closest])
        ]

    def score(self, queries: Sequence[Query]) -> list[ClaimScore]:
        ordered = sorted(
            queries, key=lambda query: sum(len(one.text) for one in (*query.premise, query.claim.sentence))
        )
        batches = (ordered[start : start + _PAIRS_AT_ONCE] for start in range(0, len(ordered), _PAIRS_AT_ONCE))
        scores = dict(zip(ordered, (score for batch in batches for score in self._scores(batch)), strict=True))
        return [scores[query] for query in queries]

    def _scores(self, queries: Sequence[Query]) -> Iterator[ClaimScore]:
        model, tokenizer = self._matcher.model, self._matcher.tokenizer
        premises = [encodable(premise_text(query.premise).replace(" ¶", "")) for query in queries]
        claims = [
            respell(encodable(query.claim.sentence.text), like=premise).text
            for query, premise in zip(queries, premises, strict=True)
        ]
        with TOKENIZER_LOCK:
            lengths = list(map(len, tokenizer(premises, claims, verbose=False)["input_ids"]))
            options = {"padding": True, "truncation": True, "max_length": self._limit, "return_tensors": "pt"}
            inputs = self._featurize(text=premises, text_pair=claims, **options)
        probabilities = model(**inputs.to(model.device)).logits.float().softmax(-1).tolist()
        for query, premise, claim, length, row in zip(queries, premises, claims, lengths, probabilities, strict=True):
            support = row[self._entailment]
            is_denied = self._contradiction is not None and row[self._contradiction] > (1 - support) / 2
            yield ClaimScore(
                query.premise,
                support,
                is_denied=is_denied,
                is_claim=not query.claim.sentence.introduces,
                truncated=length > self._limit,
                unreadable=is_unreadable(premise, claim, tokenizer, self._limit),
            )


def log_claims(claims: int) -> float:
    """Return the measure of an answer's length that the checker is calibrated on."""
    return math.log(min(max(claims, 1), _MOST_CLAIMS))


def scorer_for(matcher: Matcher) -> CheckerScorer | NLIScorer:
    return CheckerScorer(matcher) if is_checker(matcher.model.config.to_dict()) else NLIScorer(matcher)
