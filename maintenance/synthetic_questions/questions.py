"""Questions whose wrong options fill another role of the same event, or the same role of another."""

import random
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.phrases import capitalised
from maintenance.synthetic_questions import wording
from maintenance.synthetic_questions.facts import Fact, Side, facts, participants
from maintenance.synthetic_questions.parties import Party, sentence_of

_SIDES: tuple[Side, Side] = ("agent", "other")
_HELD_OUT_WITH = {"buy": "sell", "get": "give", "receive": "give", "learn": "teach"}
_WHICH = ("Which is true?", "Which of these happened?", "What happened in the story?")


class SyntheticQuestion(NamedTuple):
    """A question on one event. `kind` says what is asked for and how, as in "agent, other voice"."""

    question: str
    choices: list[str]
    label: int
    kind: str
    verb: str
    sentence: int


def is_held_out(verb: str) -> bool:
    """Tell whether a verb is kept out of training. Five in sixteen are, the same in every run."""
    return zlib.crc32(_HELD_OUT_WITH.get(verb, verb).encode()) % 16 < 5


def synthetic_questions(passage: Annotation, rng: random.Random) -> list[SyntheticQuestion]:
    """Return all the sound questions on a passage that was parsed with every layer."""
    candidates: dict[Side, tuple[list[Party], ...]] = {side: participants(passage, side) for side in _SIDES}
    found: dict[tuple[str, str], SyntheticQuestion] = {}
    for fact in facts(passage):
        for kind, question, options in _drafts(fact, candidates, rng):
            choices = rng.sample(options, len(options))
            one = SyntheticQuestion(
                question, choices, choices.index(options[0]), kind, fact.lemma, sentence_of(fact.verb)
            )
            found.setdefault(("" if question in _WHICH else question, options[0]), one)
    return list(found.values())


def _drafts(
    fact: Fact, candidates: dict[Side, tuple[list[Party], ...]], rng: random.Random
) -> Iterator[tuple[str, str, list[str]]]:
    """Yield the kind, the question and the options, of which the first is right."""
    parties = {"agent": fact.agent, "other": fact.other}
    rivals = {side: fact.rivals(side) for side in _SIDES}

    def is_wrong(party: Party, side: Side) -> bool:
        return not any(rival is None or party.may_be(rival) for rival in rivals[side])

    def bystanders(side: Side) -> list[Party]:
        found = [parties[_opposite(side)]]
        for party in (one for group in candidates[side] for one in rng.sample(group, len(group))):
            fits = party.is_being == fact.agent.is_being and not party.is_named_in(f"{fact.thing} {fact.tail}")
            if fits and not any(map(party.shares_noun, found)) and not party.may_be(parties[side]):
                found += [party] if is_wrong(party, side) else []
        return found[1:]

    sound = [side for side in _SIDES if is_wrong(parties[_opposite(side)], side)]
    for how, told, passive in _tellings(fact):
        is_converse = told is not fact
        for side in sound:
            options = [parties[side], parties[_opposite(side)], *bystanders(side)[:2]]
            question = wording.question(told, _opposite(side) if is_converse else side, passive=passive)
            yield f"{_role(fact, side)}, {how}", question, [capitalised(party.text) for party in options]
        if sound:
            # A third party is tried both ways round too, so that the options alone do not tell which pair is right.
            side = rng.choice(sound)
            kept = parties[_opposite(side)]
            thirds = [one for one in bystanders(side) if is_wrong(one, _opposite(side)) and not one.may_be(kept)]
            pairs = [(told.agent, told.other), *((kept, third) for third in thirds[:1])]
            statements = [wording.statement(told, *two, passive=passive) for a, b in pairs for two in ((a, b), (b, a))]
            yield f"statement, {how}", rng.choice(_WHICH), statements


def _tellings(fact: Fact) -> Iterator[tuple[str, Fact, bool]]:
    was_passive = fact.verb.child("aux:pass") is not None
    for passive in (False, True) if fact.has_passive else (False,):
        yield "same voice" if passive == was_passive else "other voice", fact, passive
    if converse := fact.converse:
        yield "converse", converse, False


def _role(fact: Fact, side: Side) -> str:
    if side == "agent" or not fact.link:
        return "agent" if side == "agent" else "patient"
    return "source" if fact.link.endswith("from") else "recipient" if fact.thing else "goal"


def _opposite(side: Side) -> Side:
    return "other" if side == "agent" else "agent"
