"""The objective for events: the sum of the three heads' negative log-likelihoods."""

from typing import Any

from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from frame_parsing.events.event_inputs import Predicates, SenseBatch, TreeBatch
from frame_parsing.events.event_network import EventNetwork
from framesem.training.parsing.batches import UNKNOWN
from framesem.training.parsing.loss import span_loss

# A fixed divisor gives each predicate the same weight, whatever the length of its sentence.
_PREDICATES_PER_BATCH = 100


class EventLoss(nn.Module):
    def __init__(self, network: EventNetwork) -> None:
        super().__init__()
        self.network = network
        self.dropout = nn.Dropout(network.config.dropout)

    def forward(self, batch: dict[str, Any]) -> dict[str, Tensor]:
        trees = TreeBatch(*batch["trees"])
        trees = trees._replace(states=self.dropout(trees.states))
        logits = self.network.predicate_head(trees)
        loss = binary_cross_entropy_with_logits(logits, batch["is_predicate"], batch["is_judged"], reduction="sum")
        if "senses" in batch:
            places, senses, traits, right = batch["senses"]
            logits = self.network.score_senses(trees, Predicates(*places), SenseBatch(*senses), traits)
            loss = loss + cross_entropy(logits, right, ignore_index=UNKNOWN, reduction="sum")
        if "arguments" in batch:
            places, rolesets, traits, spans = batch["arguments"]
            scores = self.network.score_arguments(trees, Predicates(*places), rolesets, traits)
            loss = loss + span_loss(scores, spans)
        return {"loss": loss / _PREDICATES_PER_BATCH}
