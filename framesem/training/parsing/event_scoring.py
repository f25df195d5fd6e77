"""Scoring a parser's events against gold ones. A predicate is known by its first character."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

import torch

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.decoding.parser_text import ParsedText
from frame_parsing.decoding.window_encoder import WindowEncoder
from frame_parsing.events.event_pass import write_events
from frame_parsing.frame_parser import FrameParser
from frame_parsing.records import Event, words_in
from framesem.training.parsing.scoring import set_f1

# PropBank's verbs are those of the Penn Treebank, which take in the copula and the auxiliaries.
KINDS = {"verb": ("VERB", "AUX"), "noun": ("NOUN",), "adjective": ("ADJ",)}


def score_events(parser: FrameParser, gold: Sequence[Annotation]) -> dict[str, float]:
    """Score events, in percent, from raw text and with the predicates given. Each text counts as one sentence."""
    return compare_events(gold, *parse_events(parser, gold))


@torch.inference_mode()
def parse_events(
    parser: FrameParser, gold: Sequence[Annotation], write: Callable[..., None] = write_events
) -> tuple[list[Annotation], list[Annotation]]:
    """Return the events that `write` finds in the gold texts: on its own, and with the gold predicates given."""
    inputs = parser.require_events()
    texts = [ParsedText(right.text, parser.inputs, targets=None, sentence_per_line=True) for right in gold]
    rows = {id(window): row for row, text in enumerate(texts) for window in text.windows}
    found: dict[tuple[bool, int], list[Event]] = defaultdict(list)
    encoder = WindowEncoder(parser.network, parser.inputs)
    for encoded in encoder.encode(window for text in texts for window in text.windows):
        predicates = [
            {word for event in gold[rows[id(window)]].events for word in words_in(event.target[0], window.spans)[:1]}
            for window in encoded.windows
        ]
        for is_given in (False, True):
            write(parser.network, inputs, encoded.windows, encoded.states, given=predicates if is_given else None)
            for window in encoded.windows:
                found[is_given, rows[id(window)]] += window.events
    free, given = (
        [replace(right, events=tuple(found[is_given, row])) for row, right in enumerate(gold)]
        for is_given in (False, True)
    )
    return free, given


def compare_events(
    gold: Sequence[Annotation], found: Sequence[Annotation], on_given: Sequence[Annotation]
) -> dict[str, float]:
    """Score events by part of speech: the gold one, or the parser's for a spurious predicate."""
    tags = {place: event.pos for side in (on_given, found, gold) for place, event in _placed(side) if event.pos}

    def items(side: Sequence[Annotation], kind: str, of_event: Callable[[Event], Iterable[Hashable]]) -> set[Hashable]:
        of_kind = ((place, event) for place, event in _placed(side) if tags.get(place) in KINDS[kind])
        return {(place, item) for place, event in of_kind for item in of_event(event)}

    scores: dict[str, float] = {}
    for kind in KINDS:
        rolesets, chosen = (items(side, kind, lambda event: [event.roleset]) for side in (gold, on_given))
        arguments = items(gold, kind, _arguments)
        scores |= {
            f"{kind}_argument_f1": set_f1(arguments, items(found, kind, _arguments)),
            f"{kind}_argument_f1_given_predicates": set_f1(arguments, items(on_given, kind, _arguments)),
            f"{kind}_predicate_f1": set_f1(*(items(side, kind, lambda _: [True]) for side in (gold, found))),
            f"{kind}_roleset_accuracy": 100 * len(rolesets & chosen) / max(len(rolesets), 1),
        }
    return scores


def _placed(annotations: Sequence[Annotation]) -> Iterator[tuple[tuple[int, int], Event]]:
    return (((row, event.target[0][0]), event) for row, one in enumerate(annotations) for event in one.events)


def _arguments(event: Event) -> Iterator[Hashable]:
    """Yield the arguments that are scored: modifiers too, but no relative pronouns. All pieces must be right."""
    return ((argument.label, argument.spans) for argument in event.arguments if argument.label.startswith("ARG"))
