"""Finds the events of a batch of windows, and writes them into the windows."""

from collections.abc import Collection, Mapping, Sequence

from torch import Tensor

from frame_parsing.decoding.parser_text import SentenceWindow
from frame_parsing.events.event_decoding import Filler, Proposition, find_propositions
from frame_parsing.events.event_exchanges import exchange_frame
from frame_parsing.events.event_inputs import EventInputs
from frame_parsing.events.event_parties import agent_and_patient
from frame_parsing.events.event_polarity import is_negated, modal_of
from frame_parsing.events.event_trees import Tree
from frame_parsing.lexicon.rolesets import MODIFIERS
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.records import Argument, Event, Frame, Span, make_argument, spanned_text

# The share of their characters that an argument and an element must have in common to be the same filler.
_SAME_FILLER = 0.5


def write_events(
    network: ParserNetwork,
    inputs: EventInputs,
    windows: Sequence[SentenceWindow],
    states: Tensor,
    min_score: float = 0.0,
    given: Sequence[Collection[int]] | None = None,
) -> None:
    """Set each window's events, after its frames if those are wanted. `given` holds its predicates, for scoring."""
    trees = [Tree.of(window) for window in windows]
    propositions = find_propositions(network, inputs, states, trees, given, [window.own_frames for window in windows])
    for window, tree, found in zip(windows, trees, propositions, strict=True):
        window.events = events_of(window, tree, found, min_score)


def events_of(
    window: SentenceWindow, tree: Tree, propositions: Sequence[Proposition], min_score: float = 0.0
) -> list[Event]:
    """Turn a window's propositions into events, with offsets, frames, agents, patients and polarity."""
    by_word = {proposition.word: proposition for proposition in propositions}
    frames = {frame.target[0][0]: frame for _, frame in reversed(window.frames)}
    return [
        _event(window, tree, proposition, by_word, frames.get(window.spans[proposition.word][0]), min_score)
        for proposition in propositions
        if proposition.score >= min_score
    ]


def _event(
    window: SentenceWindow,
    tree: Tree,
    proposition: Proposition,
    by_word: Mapping[int, Proposition],
    evoked: Frame | None,
    min_score: float,
) -> Event:
    text, roleset, target = window.text, proposition.roleset, window.spans_of(proposition.target)
    evoked = (own := window.own_frames.get(proposition.word)) or evoked
    frame = own.frame if own else _frame(tree, proposition, evoked)
    evoked = evoked if evoked and evoked.frame == frame else None
    agent, patient = (_span(window, words) if words else None for words in agent_and_patient(tree, proposition))
    fillers = [filler for filler in proposition.fillers if filler.score >= min_score]
    return Event(
        target,
        spanned_text(text, target),
        proposition.lemma,
        roleset=roleset.name if roleset else None,
        pos=tree.tags[proposition.word],
        frame=frame,
        score=proposition.score,
        negated=is_negated(tree, proposition.word, by_word),
        modal=modal_of(tree, proposition),
        agent=text[slice(*agent)] if agent else None,
        patient=text[slice(*patient)] if patient else None,
        agent_span=agent,
        patient_span=patient,
        arguments=tuple(_argument(window, proposition, filler, frame, evoked) for filler in fillers),
    )


def _frame(tree: Tree, proposition: Proposition, evoked: Frame | None) -> str | None:
    roleset, labels = proposition.roleset, [filler.label for filler in proposition.fillers]
    if evoked:
        return (exchange_frame(roleset, labels, evoked.frame) if roleset else None) or evoked.frame
    # An auxiliary has a roleset, and says nothing about a situation.
    return roleset.frames[0] if roleset and roleset.frames and tree.tags[proposition.word] != "AUX" else None


def _argument(
    window: SentenceWindow, proposition: Proposition, filler: Filler, frame: str | None, evoked: Frame | None
) -> Argument:
    """Make an argument. Its FrameNet role is the one that the roleset links to, or else that on the same words."""
    spans = [_span(window, piece) for piece in filler.pieces]
    label = filler.label.removeprefix("R-")
    roles = {role.label: role for role in proposition.roleset.roles} if proposition.roleset else {}
    linked = {role.label: role.elements[frame] for role in roles.values() if frame and frame in role.elements}
    element = linked.get(label) or _element_on(spans[0], evoked, but=linked.values())
    name = roles[label].description if label in roles else MODIFIERS.get(label)
    return make_argument(window.text, filler.label, spans, name=name or None, role=element, score=filler.score)


def _element_on(span: Span, frame: Frame | None, but: Collection[str]) -> str | None:
    for element in frame.elements if frame else ():
        for start, end in element.spans:
            shared, spanned = min(end, span[1]) - max(start, span[0]), max(end, span[1]) - min(start, span[0])
            if shared > _SAME_FILLER * spanned and element.role not in but:
                return element.role
    return None


def _span(window: SentenceWindow, words: range) -> Span:
    return window.spans[words[0]][0], window.spans[words[-1]][1]
