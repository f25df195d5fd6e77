"""Turning annotated events into batches of the parser's frozen word states and gold labels."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm.auto import tqdm

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.decoding.parser_text import ParsedText, SentenceWindow
from frame_parsing.decoding.window_encoder import WindowEncoder
from frame_parsing.events.event_inputs import LABELS, NO_ROLESET, EventInputs, Sense, sense_batch
from frame_parsing.events.event_trees import Tree
from frame_parsing.frame_parser import FrameParser
from frame_parsing.records import Event, words_in
from framesem.training.parsing.batches import UNKNOWN

# How often a predicate's roleset is hidden, so that verbs outside the lexicon work.
_HIDDEN_ROLESETS = 0.05
# A tenth of all predicates are auxiliaries, whose lack of arguments is soon learned.
_KEPT_AUXILIARIES = 0.15


class GoldEvent(NamedTuple):
    word: int
    roleset: int
    spans: list[tuple[int, int, int]]  # first word, last word, label


class EventExample(NamedTuple):
    """One window's word states and events. If `is_complete`, an unmarked word is not a predicate."""

    states: Tensor
    tree: Tree
    senses: list[list[Sense]]
    events: list[GoldEvent]
    is_complete: bool


def encode_examples(
    parser: FrameParser, inputs: EventInputs, annotations: Sequence[Annotation], *, are_complete: bool
) -> list[EventExample]:
    """Run the frozen parser over the texts. The syntax is its own, so that the heads learn how far to trust it."""
    events_of: dict[int, tuple[SentenceWindow, Sequence[Event]]] = {}
    for annotation in annotations:
        is_sentence = len(annotation.sentences) == 1
        for window in ParsedText(annotation.text, parser.inputs, targets=None, sentence_per_line=is_sentence).windows:
            events_of[id(window)] = window, annotation.events
    examples = []
    encoded = _word_states(parser, [window for window, _ in events_of.values()])
    for window, states in tqdm(encoded, "Encoding", len(events_of), disable=None):
        tree = Tree.of(window)
        events = list(_gold_events(window, events_of[id(window)][1], inputs))
        if events or are_complete:
            examples.append(EventExample(states, tree, inputs.senses(tree), events, are_complete))
    return examples


@torch.no_grad()
def _word_states(parser: FrameParser, windows: Sequence[SentenceWindow]) -> Iterator[tuple[SentenceWindow, Tensor]]:
    for encoded in WindowEncoder(parser.network, parser.inputs).encode(windows):
        for window, states in zip(encoded.windows, encoded.states.half().cpu(), strict=True):
            yield window, states[: len(window.words)]


def _gold_events(window: SentenceWindow, events: Sequence[Event], inputs: EventInputs) -> Iterator[GoldEvent]:
    for event in events:
        if not (target := words_in(event.target[0], window.spans)):
            continue
        spans, taken = [], {target[0]}
        for argument in event.arguments:
            for number, words in enumerate(words_in(span, window.spans) for span in argument.spans):
                label = f"C-{argument.label}" if number else argument.label
                if words and label in LABELS and taken.isdisjoint(words):
                    taken.update(words)
                    spans.append((words[0], words[-1], LABELS.index(label)))
        yield GoldEvent(target[0], inputs.rolesets.ids.get(event.roleset or "", NO_ROLESET), spans)


class EventBatches(torch.utils.data.Dataset):
    """Each item is a whole batch of windows of like length. `positions` counts the words that are read."""

    def __init__(self, examples: list[EventExample], inputs: EventInputs, *, positions: int, seed: int) -> None:
        self._inputs = inputs
        self._batches: list[list[EventExample]] = []
        room = 0
        for example in sorted(random.Random(seed).sample(examples, len(examples)), key=lambda one: len(one.states)):
            if room <= 0:
                self._batches.append([])
                room = positions
            self._batches[-1].append(example)
            room -= len(example.states) * (1 + len(example.events))

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, index: int) -> dict[str, Any]:
        examples = self._batches[index]
        states = pad_sequence([example.states for example in examples], batch_first=True).float()
        trees = self._inputs.trees(
            states, [example.tree for example in examples], [example.senses for example in examples]
        )
        found = [(row, gold) for row, example in enumerate(examples) for gold in example.events]
        is_predicate = torch.zeros(trees.mask.shape)
        is_predicate[_places(found)] = 1
        batch = {
            "trees": tuple(trees),
            "is_predicate": is_predicate,
            "is_judged": trees.mask & torch.tensor([[example.is_complete] for example in examples]),
        }
        if found:
            batch["senses"] = self._senses(examples, found)
        if read := [(row, one) for row, one in found if _trains_arguments(examples[row].tree, one)]:
            batch["arguments"] = self._arguments(read)
        return batch

    def _senses(self, examples: list[EventExample], found: list[tuple[int, GoldEvent]]) -> tuple[Any, ...]:
        senses = sense_batch([examples[row].senses[gold.word] for row, gold in found], torch.device("cpu"))
        is_right = senses.rolesets == torch.tensor([[gold.roleset] for _, gold in found])
        is_right &= senses.rolesets != NO_ROLESET
        right = is_right.long().argmax(1).masked_fill(~is_right.any(1), UNKNOWN)
        return _places(found), tuple(senses), self._inputs.traits(senses.rolesets.unique().tolist()), right

    def _arguments(self, found: list[tuple[int, GoldEvent]]) -> tuple[Any, ...]:
        rolesets = [NO_ROLESET if random.random() < _HIDDEN_ROLESETS else gold.roleset for _, gold in found]
        spans = [(number, *span) for number, (_, gold) in enumerate(found) for span in gold.spans]
        right = torch.tensor(spans, dtype=torch.long).view(-1, 4)
        return _places(found), torch.tensor(rolesets), self._inputs.traits(rolesets), right


def _trains_arguments(tree: Tree, gold: GoldEvent) -> bool:
    return bool(gold.spans) or not tree.is_a(gold.word, "aux") or random.random() < _KEPT_AUXILIARIES


def _places(found: list[tuple[int, GoldEvent]]) -> tuple[Tensor, ...]:
    """Return the predicates' rows and words, as a pair of index tensors."""
    return torch.tensor([(row, gold.word) for row, gold in found], dtype=torch.long).view(-1, 2).unbind(1)
