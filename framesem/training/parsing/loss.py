"""The parser's objective: the sum of its heads' cross-entropies, against gold labels or else a teacher's outputs."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, mse_loss, nll_loss, one_hot

from frame_parsing.frame_parser import FrameParser
from frame_parsing.network.parser_elements import SpanScores
from frame_parsing.network.parser_events import NO_ROLESET, Predicates, SenseBatch, TreeBatch
from frame_parsing.network.parser_inputs import Targets, WordBatch
from frame_parsing.network.parser_network import ParserNetwork
from framesem.training.parsing.batches import UNKNOWN

# The weight of one answer, where a frame, a sense and a set of spans each weigh one.
_CANDIDATE_WEIGHT = 0.5
_WORD_WEIGHT = 0.3
_STATE_WEIGHT = 4.0
_WORDS_PER_SENTENCE = 24
# How often a predicate's roleset is hidden, so that verbs outside the lexicon work.
_HIDDEN_ROLESETS = 0.05
# The teacher also labels a few words that it takes for no target, since a user may give any word as one.
_UNLIKELY_TARGETS = 0.02
# The span heads read a window once for each target. The teacher's targets may add this many readings to each.
_TAUGHT_READINGS = 4


class _Reading:
    """One network's pass over a batch, on which its heads build."""

    def __init__(self, network: ParserNetwork, words: WordBatch, seed: int) -> None:
        self.network, self.mask = network, words.mask
        # Seeded by the batch, so that its loss is the same whichever process takes it.
        self._generator = torch.Generator(words.mask.device).manual_seed(seed)
        self.exact_states = network.word_states(words)
        self.states = network.dropout(self.exact_states)
        self.syntax: Any = network.score_syntax(self.states, words.mask)

    def uniform(self, count: int) -> Tensor:
        return torch.rand(count, generator=self._generator, device=self.mask.device)

    def draw(self, chances: Tensor, is_free: Tensor) -> Tensor:
        """Return some of the free rows, in random order. They include every row with at least an even chance."""
        rows = (is_free & (self.uniform(len(chances)) < 2 * chances + _UNLIKELY_TARGETS)).nonzero().flatten()
        return rows[self.uniform(len(rows)).argsort()]

    def elements(self, targets: Targets, frames: Tensor, is_exemplar: Tensor) -> SpanScores:
        return self.network.score_elements(self.states, self.mask, self.syntax, targets, frames, is_exemplar)

    def trees(self, alias_kinds: Tensor) -> TreeBatch:
        """Return the network's own trees, not the gold ones, so that the events head learns how far to trust them."""
        heads, labels, tags = (logits.argmax(-1) for logits in self.syntax[:3])
        return TreeBatch(self.states, self.mask, heads, labels, tags, alias_kinds)


class ParserLoss(nn.Module):
    """Takes a batch of `TrainingBatches`. Unless it `shares_states` with the teacher, it learns a map to those."""

    traits: Tensor

    def __init__(self, parser: FrameParser, teacher: ParserNetwork | None, *, shares_states: bool) -> None:
        super().__init__()
        self.network = parser.network
        # In a list it is no submodule, and so stays out of checkpoints, and out of training mode.
        self._teachers = [teacher] if teacher else []
        self.to_teacher: nn.Module = nn.Identity()
        if teacher and not shares_states:
            self.to_teacher = nn.Linear(*(one.config.encoder_config.hidden_size for one in (self.network, teacher)))
            nn.init.zeros_(self.to_teacher.weight)
        if parser.rolesets:
            # NO_ROLESET is -1, and so finds the last row.
            traits = parser.require_events().traits([*range(len(parser.rolesets.all)), NO_ROLESET])
            self.register_buffer("traits", traits, persistent=False)

    def forward(self, batch: dict[str, Any]) -> dict[str, Tensor]:
        words = WordBatch(*batch["words"])
        own = _Reading(self.network, words, batch["seed"])
        taught = next((_Reading(teacher, words, batch["seed"]) for teacher in self._teachers), None)
        # A batch may have no label at all, and must still have a gradient.
        losses = [torch.zeros((), device=words.mask.device, requires_grad=True)]
        if "syntax" in batch:
            losses.append(_WORD_WEIGHT * _syntax_loss(own, taught, batch["syntax"]))
        if "frames" in batch:
            losses.append(_frame_loss(own, taught, batch["frames"]))
        if "events" in batch:
            losses.append(
                self._event_loss(own, taught if taught and taught.network.event_head else None, batch["events"])
            )
        if taught:
            errors = mse_loss(self.to_teacher(own.exact_states).float(), taught.states.float(), reduction="none")
            losses.append(_STATE_WEIGHT * (errors.mean(-1) * words.mask).sum())
        return {"loss": torch.stack(losses).sum() * _WORDS_PER_SENTENCE / words.mask.sum()}

    def _event_loss(self, own: _Reading, taught: _Reading | None, batch: dict[str, Any]) -> Tensor:
        head, trees = own.network.event_head, own.trees(batch["alias_kinds"])
        predicates, rolesets = Predicates(*batch["predicates"]), batch["rolesets"]
        answers, is_judged = batch["is_predicate"], batch["is_judged"]

        def senses_of(some: Predicates) -> tuple[SenseBatch, Tensor]:
            senses = SenseBatch(*(table[batch["sense_rows"][some]] for table in batch["senses"]))
            return senses, self.traits[senses.rolesets.unique()]

        senses, traits = senses_of(predicates)
        right_senses = (senses.rolesets == rolesets[:, None]).float()
        rolesets = rolesets.masked_fill(own.uniform(len(rolesets)) < _HIDDEN_ROLESETS, NO_ROLESET)
        taught_spans = None
        if taught:
            teacher, their_trees = taught.network.event_head, taught.trees(batch["alias_kinds"])
            chances = teacher.predicate_head(their_trees).float().sigmoid()
            is_free = own.mask & ~is_judged & (answers == 0)
            answers, is_judged = torch.where(is_free, chances, answers), own.mask
            if len(places := taught.draw(chances.flatten(), is_free.flatten())[: _TAUGHT_READINGS * len(own.mask)]):
                drawn = Predicates(places // own.mask.shape[1], places % own.mask.shape[1])
                senses, traits = senses_of(drawn)
                shares = teacher.score_senses(their_trees, drawn, senses, traits).float().softmax(-1)
                best = senses.rolesets.gather(1, shares.argmax(1, keepdim=True)).squeeze(1)
                taught_spans = teacher.score_arguments(their_trees, drawn, best, self.traits[best])
                predicates = Predicates(*map(torch.cat, zip(predicates, drawn, strict=True)))
                right_senses, rolesets = torch.cat([right_senses, shares]), torch.cat([rolesets, best])
                senses, traits = senses_of(predicates)

        logits = head.predicate_head(trees).float()
        loss = binary_cross_entropy_with_logits(logits, answers, is_judged * _CANDIDATE_WEIGHT, reduction="sum")
        if not len(rolesets):
            return loss
        logits = head.score_senses(trees, predicates, senses, traits).float()
        loss = loss + cross_entropy(logits, right_senses * (senses.rolesets != NO_ROLESET), reduction="sum")
        scores = head.score_arguments(trees, predicates, rolesets, self.traits[rolesets])
        return loss + span_loss(scores, batch["spans"], taught_spans)


def _syntax_loss(own: _Reading, taught: _Reading | None, answers: Tensor) -> Tensor:
    """`answers` is [windows, words, 4], in the order of the fields of `Syntax`."""
    heads, is_free = answers[..., 0], own.mask & (answers[..., 0] == UNKNOWN)
    heads = torch.where(is_free, taught.syntax.arcs.argmax(-1), heads) if taught else heads
    labels = own.network.syntax_head.label_arcs(own.states, heads.clamp(min=0))  # type: ignore[union-attr]
    losses = []
    for field, logits in enumerate(own.syntax._replace(labels=labels)):
        logs, right = logits.float().log_softmax(-1), answers[..., field]
        losses.append(nll_loss(logs.flatten(0, 1), right.flatten(), ignore_index=UNKNOWN, reduction="sum"))
        if taught:
            errors = -(taught.syntax[field].float().softmax(-1) * logs).sum(-1)
            losses.append((errors * (is_free & (right == UNKNOWN))).sum())
    return torch.stack(losses).sum()


def _frame_loss(own: _Reading, taught: _Reading | None, batch: dict[str, Any]) -> Tensor:
    candidates, targets = Targets(*batch["candidates"]), Targets(*batch["targets"])
    answers, weights = batch["is_target"], batch["candidate_weights"]
    frames, is_exemplar, with_elements = batch["frames"], batch["is_exemplar"], batch["with_elements"]
    right_frames, taught_spans = one_hot(frames, own.network.config.frame_count).float(), None
    if taught:
        chances = taught.network.score_targets(taught.states, candidates).sigmoid()
        is_free, is_unmarked = weights == 0, answers == 0
        answers, weights = torch.where(is_free, chances, answers), weights + is_free
        if len(rows := taught.draw(chances, is_free & is_unmarked)):
            drawn, in_running_text = candidates.select(rows), torch.zeros_like(rows).bool()
            shares = taught.network.score_frames(taught.states, drawn, in_running_text)[0].softmax(-1)
            best, read = shares.argmax(-1), slice(_TAUGHT_READINGS * len(own.mask))
            taught_spans = taught.elements(drawn.select(read), best[read], in_running_text[read])
            with_elements = torch.cat([with_elements, len(frames) + torch.arange(len(rows), device=rows.device)[read]])
            targets = Targets(*map(torch.cat, zip(targets, drawn, strict=True)))
            frames, right_frames = torch.cat([frames, best]), torch.cat([right_frames, shares])
            is_exemplar = torch.cat([is_exemplar, in_running_text])

    logits = own.network.score_targets(own.states, candidates)
    loss = binary_cross_entropy_with_logits(logits, answers, weights * _CANDIDATE_WEIGHT, reduction="sum")
    logits, _ = own.network.score_frames(own.states, targets, is_exemplar)
    loss = loss - (right_frames * logits.log_softmax(-1)).sum()
    if not len(with_elements):
        return loss
    scores = own.elements(targets.select(with_elements), frames[with_elements], is_exemplar[with_elements])
    return loss + span_loss(scores, batch["spans"], taught_spans)


def span_loss(scores: SpanScores, spans: Tensor, taught: SpanScores | None = None) -> Tensor:
    """Return the cross-entropy over all sets of spans: the log partition, less the expected score of the right set.

    The gold `spans` are rows of (target, first word, last word, role). `taught` has the teacher's scores for the last
    targets, which have none.
    """
    target, first, last, role = spans.unbind(1)
    right = scores.starts[target, first, role] + scores.ends[target, last, role] + scores.pairs[target, first, last]
    loss = scores.log_partition().sum() - right.sum()
    if taught is None:
        return loss
    # The gradient of a log partition is how often each score is expected to count.
    leaves = SpanScores(*(one.detach().requires_grad_() for one in taught))
    counts = torch.autograd.grad(leaves.log_partition().sum(), leaves)
    return loss - sum((count * own[-len(count) :]).sum() for count, own in zip(counts, scores, strict=True))
