"""Runs the heads for syntax and frames on a batch of windows, and writes the results into the windows."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from frame_parsing.decoding.parser_decoding import best_spans, best_targets, best_trees, span_batches
from frame_parsing.decoding.parser_text import SentenceWindow, is_bare
from frame_parsing.lexicon.lemmas import UNIT_KIND_OF_TAG, Lemmatizer
from frame_parsing.network.parser_inputs import ParserInputs, Targets, unit_rows
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.network.parser_syntax import IMPOSSIBLE, Syntax
from frame_parsing.records import Element, Span, make_element, make_frame, words_in

_LEMMA_RULES_TRIED = 3
_SUREST = 1 - 1e-6
_PARTICLE = "compound:prt"


class _Evoked(NamedTuple):
    """A frame before its elements are known."""

    window: SentenceWindow
    order: int
    spans: tuple[Span, ...]
    frame: int
    lexical_unit: str | None
    score: float


class EncodedWindows:
    """A batch of windows with their word states, [windows, words, hidden]. Making it writes their syntax.

    All the windows of a batch have given targets, or none has.
    """

    def __init__(
        self,
        network: ParserNetwork,
        inputs: ParserInputs,
        lemmatizer: Lemmatizer,
        windows: Sequence[SentenceWindow],
        states: Tensor,
    ) -> None:
        self.network, self.config = network, network.config
        self.inputs, self.lexicon, self.lemmatizer = inputs, inputs.lexicon, lemmatizer
        self.windows = windows
        self.words = [window.words for window in windows]
        self.batch = inputs.words(self.words)
        self.states, self.mask = states, self.batch.mask.to(states.device)
        self.syntax = network.score_syntax(states, self.mask)
        if self.syntax is not None:
            self._write_syntax(self.syntax)

    def write_frames(self, min_score: float, *, with_heads: bool) -> None:
        targets, evoked = self._find_frames() if self.windows[0].given is None else self._name_given_frames()
        kept = [row for row, frame in enumerate(evoked) if frame.score >= min_score]
        for rows in span_batches(kept, self.states):
            some = targets.select(torch.tensor(rows))
            self._write_elements(some, [evoked[row] for row in rows], min_score, with_heads)

    def keep_states(self) -> None:
        """Give each window its own states. Half precision halves the memory that a long text holds."""
        for window, states in zip(self.windows, self.states.to("cpu", torch.float16), strict=True):
            window.states = states[: len(window.words)]

    def _write_syntax(self, syntax: Syntax) -> None:
        heads = best_trees(syntax.arcs, self.batch.mask)
        names = self.config.dependency_labels
        logits = self.network.syntax_head.label_arcs(self.states, heads.to(self.states.device))  # type: ignore[union-attr]
        logits[..., names.index("root")] = IMPOSSIBLE
        best_rules = syntax.lemma_rules.topk(min(_LEMMA_RULES_TRIED, len(self.config.lemma_rules))).indices.mT
        columns = (
            column.tolist() for column in (heads, logits.argmax(-1), syntax.parts_of_speech.argmax(-1), best_rules)
        )
        for window, parents, labels, tags, rules in zip(self.windows, *columns, strict=True):
            length = len(window.words)
            window.heads = parents[:length]
            window.labels = ["root" if head == word else names[labels[word]] for word, head in enumerate(window.heads)]
            window.tags = list(map(self.config.parts_of_speech.__getitem__, tags[:length]))
            window.lemmas = list(map(self.lemmatizer.lemma, window.words, window.tags, *rules))
            window.people = [word for word, lemma in enumerate(window.lemmas) if lemma in self.lexicon.person_nouns]

    def _find_frames(self) -> tuple[Targets, list[_Evoked]]:
        candidates = self.inputs.candidates(self.words, self.batch).to(self.states.device)
        if has_own := bool(self.inputs.is_own.any()):
            candidates, probabilities = self._with_own_units(candidates)
        else:
            probabilities = self.network.score_targets(self.states, candidates).sigmoid()
        probabilities = self._with_particles(candidates, probabilities)
        threshold = self.config.target_threshold
        is_guess = self._unlisted_verbs(candidates) & (probabilities < threshold)
        probabilities = probabilities.masked_fill(is_guess, threshold)
        rows = best_targets(candidates.windows, candidates.words, probabilities, threshold)
        targets = candidates.select(rows)
        kept, evoked, allowed = [], [], self._allowed_frames(targets) if has_own else None
        columns = (column.tolist() for column in (targets.windows, targets.words, probabilities[rows], is_guess[rows]))
        # A config's fields are slow to read.
        of_target, of_frame = self.config.target_calibration, self.config.frame_calibration
        for index, (row, parts, is_target, guessed, best) in enumerate(
            zip(*columns, self._best_frames(targets, allowed), strict=True)
        ):
            frame, unit, is_frame = best
            if guessed and is_frame < self.config.unlisted_verb_threshold:
                continue
            window, positions = self.windows[row], _positions(parts)
            score = round(_calibrated(of_target, is_target) * _calibrated(of_frame, is_frame), 4)
            spans = window.spans_of(positions)
            kept.append(index)
            evoked.append(_Evoked(window, spans[0][0], spans, frame, unit or _unlisted_unit(window, positions), score))
        return targets.select(rows.new_tensor(kept)), evoked

    def _with_own_units(self, candidates: Targets) -> tuple[Targets, Tensor]:
        """Return the candidates and their probabilities. A user's word is a target unless the syntax rules it out."""
        units, is_own = candidates.units.clone(), self.inputs.is_own.to(self.states.device)
        for row, slot in is_own[units].nonzero().tolist():
            window = self.windows[int(candidates.windows[row])]
            positions = _positions(candidates.words[row].tolist())
            if window.tags and not _fits(self.lexicon.units[units[row, slot]].part_of_speech, window, positions):
                units[row, slot] = -1
        widths = candidates.words[:, -1] - candidates.words[:, 0]
        is_kept = (widths == 0) | (units >= 0).any(1)
        kept = candidates._replace(units=units).select(is_kept)
        # Of two own units that overlap, the longer wins.
        certainty, scored = 1 - 1e-4 / (1 + widths[is_kept]), self.network.score_targets(self.states, kept).sigmoid()
        return kept, torch.where(is_own[kept.units].any(1), certainty, scored)

    def _allowed_frames(self, targets: Targets) -> Tensor:
        """Return [targets, frames]. An own frame needs one of its words, and a certain word shuts out other senses."""
        is_own, is_certain = (
            flags.to(self.states.device)[targets.units] for flags in (self.inputs.is_own, self.inputs.is_certain)
        )
        allowed = (~is_certain.any(1, keepdim=True)).repeat(1, self.config.frame_count)
        allowed[:, self.config.frame_count - len(self.lexicon.own_frames) :] = False
        allowed[is_own.nonzero()[:, 0], self.network.frame_of_unit[targets.units[is_own]]] = True
        return allowed

    def _with_particles(self, candidates: Targets, probabilities: Tensor) -> Tensor:
        """Move a verb's probability to its listed phrase where the syntax ties them, as "up" to "gave"."""
        if self.syntax is None or _PARTICLE not in self.config.dependency_labels:
            return probabilities
        windows, first, last = candidates.windows, candidates.words[:, 0], candidates.words[:, -1]
        is_particle = self.syntax.labels.argmax(-1) == self.config.dependency_labels.index(_PARTICLE)
        is_phrasal = is_particle[windows, last] & (self.syntax.arcs.argmax(-1)[windows, last] == first) & (first < last)
        # The candidates start with every word, in order.
        verbs = (self.mask.flatten().cumsum(0).view_as(self.mask) - 1)[windows, first]
        joined = torch.where(is_phrasal, 1 - (1 - probabilities) * (1 - probabilities[verbs]), probabilities)
        return joined.index_fill(0, verbs[is_phrasal], 0)

    def _unlisted_verbs(self, candidates: Targets) -> Tensor:
        tags = self.config.parts_of_speech
        if self.syntax is None or "VERB" not in tags:
            return torch.zeros_like(candidates.windows).bool()
        first, last = candidates.words[:, 0], candidates.words[:, -1]
        is_verb = self.syntax.parts_of_speech.argmax(-1)[candidates.windows, first] == tags.index("VERB")
        return is_verb & (first == last) & (candidates.units[:, 0] < 0)

    def _name_given_frames(self) -> tuple[Targets, list[_Evoked]]:
        given = [(row, target) for row, window in enumerate(self.windows) for target in window.given or ()]
        targets = self.inputs.targets(self.words, [(row, target.positions) for row, target in given])
        named = unit_rows([self.lexicon.units_named(t.lexical_unit or "") for _, t in given], targets.units.shape[1])
        is_named = named[:, 0] >= 0
        targets = targets._replace(units=torch.where(is_named[:, None], named, targets.units)).to(self.states.device)
        allowed = torch.zeros(len(given), self.config.frame_count, dtype=torch.bool)
        for index, ((_, target), units) in enumerate(zip(given, named.tolist(), strict=True)):
            listed = [self.lexicon.units[unit].frame for unit in units if unit >= 0]
            allowed[index, (listed or slice(None)) if target.frame is None else target.frame] = True
        evoked = []
        for (row, target), (frame, unit, is_frame) in zip(given, self._best_frames(targets, allowed), strict=True):
            window = self.windows[row]
            unit = target.lexical_unit or unit or _unlisted_unit(window, target.positions)
            score = _calibrated(self.config.frame_calibration, is_frame) if target.frame is None else 1.0
            evoked.append(_Evoked(window, target.order, target.spans, frame, unit, score))
        return targets, evoked

    def _best_frames(self, targets: Targets, allowed: Tensor | None = None) -> list[tuple[int, str | None, float]]:
        """Return each target's best frame, its lexical unit if the lexicon lists one, and the frame's probability."""
        logits, bonus = self.network.score_frames(self.states, targets, torch.zeros_like(targets.windows).bool())
        if allowed is not None:
            logits = logits.masked_fill(~allowed.to(logits.device), IMPOSSIBLE)
        probabilities, frames = logits.softmax(-1).max(-1)
        units = targets.units.masked_fill(self.network.frame_of_unit[targets.units] != frames[:, None], -1)
        best = units.gather(1, bonus.masked_fill(units < 0, IMPOSSIBLE).argmax(1, keepdim=True)).flatten()
        names = [self.lexicon.units[unit].name if unit >= 0 else None for unit in best.tolist()]
        return list(zip(frames.tolist(), names, probabilities.tolist(), strict=True))

    def _write_elements(self, targets: Targets, evoked: Sequence[_Evoked], min_score: float, with_heads: bool) -> None:
        frames = torch.tensor([frame.frame for frame in evoked], device=self.states.device)
        is_exemplar = torch.zeros_like(frames).bool()
        scores = self.network.score_elements(self.states, self.mask, self.syntax, targets, frames, is_exemplar)
        fillers: list[dict[int, list[tuple[int, int, float]]]] = [defaultdict(list) for _ in evoked]
        calibration = self.config.element_calibration
        for row, first, last, slot, probability in best_spans(scores, self.config.element_threshold):
            score = _calibrated(calibration, probability)
            if score >= min_score and not is_bare(evoked[row].window.tags[first : last + 1]):
                fillers[row][self.lexicon.roles_of_frame[evoked[row].frame][slot]].append((first, last, score))
        for (window, order, spans, frame, unit, score), roles in zip(evoked, fillers, strict=True):
            elements = [
                element for role, found in roles.items() for element in self._elements(window, role, found, with_heads)
            ]
            name = self.lexicon.frames[frame]
            found = make_frame(window.text, name, spans, elements, lexical_unit=unit, score=score)
            window.frames.append((order, found))
            if window.heads and self.lexicon.is_own(frame, unit or ""):
                covered = words_in(spans[0], window.spans)
                window.own_frames[_head_word(window, covered[0], covered[-1]) - window.first_word] = found

    def _elements(
        self, window: SentenceWindow, role_id: int, found: list[tuple[int, int, float]], with_heads: bool
    ) -> list[Element]:
        """Make a role's elements from its spans, likeliest first. A core role's spans are the pieces of one element."""
        role = self.lexicon.roles[role_id]
        groups = [found] if role.core_type.startswith("Core") else [[span] for span in found]
        return [
            make_element(
                window.text,
                role.name,
                [(window.spans[first][0], window.spans[last][1]) for first, last, _ in pieces],
                score=pieces[-1][2],
                core_type=role.core_type,
                head=_head_word(window, *min(pieces)[:2]) if with_heads and window.heads else None,
            )
            for pieces in groups
        ]


def _calibrated(calibration: Sequence[float], probability: float) -> float:
    """Apply Platt scaling: a logistic regression on the logit, fitted on dev data."""
    weight, bias = calibration
    probability = min(max(probability, 1 - _SUREST), _SUREST)
    logit = weight * math.log(probability / (1 - probability)) + bias
    return round((1 + math.tanh(logit / 2)) / 2, 4)


def _positions(parts: list[int]) -> Sequence[int]:
    """Return a target's words from its row of `Targets.words`. Only the first is ever apart from the others."""
    return [parts[0], *range(parts[1], parts[-1] + 1)] if parts[0] != parts[-1] else parts[:1]


def _fits(kind: str, window: SentenceWindow, positions: Sequence[int]) -> bool:
    """Whether these words can be a unit with this part of speech. Words that are apart must be tied by an arc."""
    first, *rest = positions
    if rest and rest[0] > first + 1 and first not in (window.heads[word] for word in rest):
        return False
    return UNIT_KIND_OF_TAG.get(window.tags[first]) == kind or (bool(rest) and kind != "v")


def _unlisted_unit(window: SentenceWindow, positions: Sequence[int]) -> str | None:
    """Make a lexical unit's name, in FrameNet's style, for a word that FrameNet does not list."""
    if not window.tags:
        return None
    tag = window.tags[positions[0]]
    lemma = " ".join(window.lemmas[position].lower() for position in positions)
    return f"{lemma}.{UNIT_KIND_OF_TAG.get(tag, tag.lower())}"


def _head_word(window: SentenceWindow, first: int, last: int) -> int:
    """Return a phrase's word whose head is outside it. Of several, take the one with the most dependents."""
    inside, heads = range(first, last + 1), window.heads[first : last + 1]
    tops = [word for word, head in zip(inside, heads, strict=True) if head == word or head not in inside]
    # A root's arc to itself is no dependent.
    best = max(tops, key=lambda w: (heads.count(w) - (window.heads[w] == w), window.tags[w] != "PUNCT", w))
    return window.first_word + best
