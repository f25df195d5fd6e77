"""A fact as a question or as a statement, in either voice."""

from framesem.training.synthetic_pairs.phrases import capitalised
from framesem.training.synthetic_pairs.verbs import inflected
from maintenance.synthetic_questions.facts import Fact, Side
from maintenance.synthetic_questions.parties import Party


def question(fact: Fact, side: Side, *, passive: bool) -> str:
    """Return a question that asks for one party and leaves the other unnamed, so that both can be options."""
    who, someone = ("who", "someone") if fact.agent.is_being else ("what", "something")
    past, done = inflected(fact.lemma, "past"), inflected(fact.lemma, "participle")
    thing, link, tail, was = fact.thing, fact.link, fact.tail, _was(fact.is_thing_plural)
    if not passive and side == "agent":
        return _sentence(who, past, thing, link, someone, tail, end="?")
    if not passive:
        return _sentence(who, "did", someone, fact.lemma, thing, link, tail, end="?")
    if side == "agent":
        rest = (was, thing, done, link, someone) if thing else ("was", someone, done, link)
        return _sentence("by whom" if fact.agent.is_being else "by what", *rest, tail, end="?")
    return _sentence(who, was, thing, done, link, tail, end="?")


def statement(fact: Fact, agent: Party, other: Party, *, passive: bool) -> str:
    """Return the fact as a statement, with these two parties."""
    past, done = inflected(fact.lemma, "past"), inflected(fact.lemma, "participle")
    if not passive:
        return _sentence(agent.text, past, fact.thing, fact.link, other.text, fact.tail)
    if fact.thing:
        return _sentence(fact.thing, _was(fact.is_thing_plural), done, fact.link, other.text, "by", agent.text)
    # After "told to feed the dog", the agent would seem to belong to the wrong verb.
    rest = ("by", agent.text, fact.tail) if fact.has_clause else (fact.tail, "by", agent.text)
    return _sentence(other.text, _was(other.is_plural), done, fact.link, *rest)


def _was(is_plural: bool) -> str:
    return "were" if is_plural else "was"


def _sentence(*words: str, end: str = ".") -> str:
    return capitalised(" ".join(filter(None, words))) + end
