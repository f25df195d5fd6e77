"""The parser's training objective: the sum of its heads' negative log-likelihoods."""

from typing import Any

from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from frame_parsing.network.parser_elements import SpanScores
from frame_parsing.network.parser_inputs import Targets, WordBatch
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.network.parser_syntax import Syntax
from framesem.training.parsing.batches import UNKNOWN

# The weight of one answer, where a target's frame and a target's set of elements each weigh one.
_CANDIDATE_WEIGHT = 0.5
_WORD_WEIGHT = 0.15
_WORDS_PER_SENTENCE = 24


class ParserLoss(nn.Module):
    def __init__(self, network: ParserNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: dict[str, Any]) -> dict[str, Tensor]:
        words, targets = WordBatch(*batch["words"]), Targets(*batch["targets"])
        states, syntax = self.network(words)

        logits = self.network.score_targets(states, Targets(*batch["candidates"]))
        weights = batch["candidate_weights"] * _CANDIDATE_WEIGHT
        loss = binary_cross_entropy_with_logits(logits, batch["is_target"], weights, reduction="sum")

        logits, _ = self.network.score_frames(states, targets, batch["is_exemplar"])
        loss = loss + cross_entropy(logits, batch["frames"], reduction="sum")

        if len(rows := batch["with_elements"]):
            known = targets.select(rows), batch["frames"][rows], batch["is_exemplar"][rows]
            loss = loss + span_loss(self.network.score_elements(states, words.mask, syntax, *known), batch["spans"])
        if syntax is not None:
            loss = loss + _WORD_WEIGHT * self._syntax_loss(states, syntax, batch["syntax"])
        return {"loss": loss * _WORDS_PER_SENTENCE / words.mask.sum()}

    def _syntax_loss(self, states: Tensor, syntax: Syntax, answers: Tensor) -> Tensor:
        labels = self.network.syntax_head.label_arcs(states, answers[..., 0].clamp(min=0))  # type: ignore[union-attr]
        return sum(  # type: ignore[return-value]
            cross_entropy(logits.flatten(0, 1).float(), right.flatten(), ignore_index=UNKNOWN, reduction="sum")
            for logits, right in zip(syntax._replace(labels=labels), answers.unbind(-1), strict=True)
        )


def span_loss(scores: SpanScores, spans: Tensor) -> Tensor:
    """Return the negative log-likelihood of the gold spans, each a row of (target, first word, last word, role)."""
    target, first, last, role = spans.unbind(1)
    right = scores.starts[target, first, role] + scores.ends[target, last, role] + scores.pairs[target, first, last]
    return scores.log_partition().sum() - right.sum()
