"""Rules for verbs of exchange, such as buy, sell and rent, where a wrong sense or frame swaps the parties."""

from collections.abc import Sequence

from frame_parsing.events.event_inputs import Sense
from frame_parsing.events.event_trees import Tree
from frame_parsing.lexicon.rolesets import Roleset, Rolesets

_FRAMES = frozenset(
    "Commerce_buy Commerce_sell Commerce_pay Commerce_collect Lending Borrowing Renting Renting_out "  # noqa: SIM905
    "Education_teaching Giving Receiving".split()
)
_RULED_OUT_BY = {"to": "Renting", "from": "Renting_out"}


def fitting_senses(rolesets: Rolesets, tree: Tree, word: int, senses: Sequence[Sense]) -> Sequence[Sense]:
    """Drop the sense of "rent" that "to" or "from" rules out. Training sees too few of either to learn this."""
    frames = [next(iter(rolesets.all[sense.roleset].frames), None) for sense in senses]
    if not set(_RULED_OUT_BY.values()) <= set(frames):
        return senses
    phrases = [*tree.children(word, "obl"), *(p for o in tree.children(word, "obj") for p in tree.children(o, "nmod"))]
    prepositions = [tree.forms[case] for phrase in phrases for case in tree.children(phrase, "case")]
    ruled_out = next((_RULED_OUT_BY[form] for form in prepositions if form in _RULED_OUT_BY), "")
    return [sense for sense, frame in zip(senses, frames, strict=True) if frame != ruled_out]


def exchange_frame(roleset: Roleset, labels: Sequence[str], evoked: str) -> str | None:
    """Return the roleset's frame if that is an exchange and a better reading than the `evoked` one.

    It is, if the evoked one is another sense ("charged me twice" is no indictment), or if both parties and the thing
    are named ("learned French from Ann").
    """
    if not roleset.frames or roleset.frames[0] not in _FRAMES:
        return None
    is_whole = {"ARG0", "ARG1", "ARG2"} <= set(labels)
    return roleset.frames[0] if is_whole or evoked not in roleset.frames else None
