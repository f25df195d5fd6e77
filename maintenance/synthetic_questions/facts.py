"""The events that did happen, and whose two parties could change places."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Event, Span
from framesem.training.synthetic_pairs.clauses import CONVERSES
from framesem.training.synthetic_pairs.nouns import is_symmetric
from framesem.training.synthetic_pairs.phrases import Token, tokens, word_set
from framesem.training.synthetic_pairs.verbs import inflected
from maintenance.synthetic_questions.parties import Party, is_being, is_quoted, party_at, sentence_of

Side = Literal["agent", "other"]

_NO_DEED = word_set(
    "be have do let want need wish hope try name keep mean think use seem feel start stop own win order"
)
_BETWEEN_THINGS = word_set("hit cover follow push pull block break knock crush touch scratch bump carry hold")
_PREPOSITIONS = word_set("to at for from after toward towards on behind past about over")
_SPEECH = word_set("tell ask say answer reply explain yell shout call promise warn remind talk whisper")
_TAKES_CLAUSE = word_set("tell ask promise warn remind teach show help invite allow beg")
_DATIVES = {
    **dict.fromkeys(word_set("give hand show send sell offer bring throw toss pass read teach lend write"), "to"),
    **dict.fromkeys(word_set("buy make get bake cook build find pour fix"), "for"),
}
_PASSIVE_WITH_PREPOSITION = word_set("look smile wave yell laugh bark stare point shout wait listen growl call pick")
_NEEDS_MORE = word_set("take bring put get make set give send turn throw show hand buy")
_UNREAL = re.compile(r"(?i)\?|\b(if|unless|whether|maybe|wish\w*|dream\w*|pretend\w*|imagin\w+|almost)\b")
_BOUND = word_set("i me my we us our you your he him she it they them himself herself own name every eye PUNCT")


@dataclass(frozen=True)
class Fact:
    """An event that reads as agent, lemma, thing, link, other, tail: "Ann / gave / a ball / to / Bo / at school"."""

    verb: Token
    lemma: str
    agent: Party
    other: Party
    thing: str = ""
    link: str = ""
    tail: str = ""
    is_thing_plural: bool = False

    @property
    def has_clause(self) -> bool:
        return self.lemma in _TAKES_CLAUSE and " " in self.tail

    @property
    def has_passive(self) -> bool:
        if self.lemma in ("get", "receive", "learn"):
            return False
        return not self.link or bool(self.thing) or self.lemma in _PASSIVE_WITH_PREPOSITION

    @property
    def converse(self) -> "Fact | None":
        link, lemmas = CONVERSES.get(self.lemma, ("", ()))
        if not lemmas or self.link != link or not self.thing or self.tail:
            return None
        if re.search(r"\b(hug|kiss|look|smile|bath|ride|push|pat|lick|call|walk|something)", self.thing):
            return None
        return replace(self, lemma=lemmas[-1], link=CONVERSES[lemmas[-1]][0], agent=self.other, other=self.agent)

    def rivals(self, side: Side) -> list[Party | None]:
        """Return who is on that side of the passage's other events of a like verb. None stands for anybody."""
        lemma, found = self.lemma, list[Party | None]()
        alike = _SPEECH if lemma in ("tell", "say") and "something" in self.thing + self.tail else {lemma}
        for verb, event in verbs_and_events(self.verb.annotation):
            is_converse = verb.lemma in CONVERSES.get(lemma, ("", ()))[1] and _may_share_thing(self, verb)
            if verb != self.verb and (is_converse or _lemma(verb, event) in alike):
                agent = head_of(event.agent_span, verb)
                nouns = [agent] if (side == "agent") != is_converse else _objects(verb)
                found += [party_at(one) if one else None for one in nouns if not one or one.lower not in ("it", "that")]
        return found


def facts(passage: Annotation) -> Iterator[Fact]:
    """Yield the events of a passage that a question can be asked about."""
    for verb, event in verbs_and_events(passage):
        if event.negated or event.modal or verb.lemma in _NO_DEED or is_symmetric(verb) or not _happened(verb):
            continue
        if not (doer := head_of(event.agent_span, verb)) or not (agent := party_at(doer)):
            continue
        for noun in _objects(verb):
            is_argument = any(argument.start <= noun.span[0] < argument.end for argument in event.arguments)
            if not is_argument or not (other := party_at(noun)) or doer.pos == noun.pos == "PRON":
                continue
            are_things = noun.dep in ("obj", "nsubj:pass") and verb.lemma in _BETWEEN_THINGS
            are_alike = agent.is_being == other.is_being and (agent.is_being or are_things)
            are_two = not agent.shares_noun(other)
            if are_alike and are_two and (fact := _worded(Fact(verb, _lemma(verb, event), agent, other), noun)):
                yield fact
                break


def participants(passage: Annotation, side: Side) -> tuple[list[Party], list[Party]]:
    """Return those who are on that side of some event, and the story's other people and animals."""
    events = verbs_and_events(passage)
    fillers = [n for v, e in events for n in ([head_of(e.agent_span, v)] if side == "agent" else _objects(v))]
    rest = [noun for noun in tokens(passage) if noun.dep not in ("flat", "compound", "root") and is_being(noun)]
    return _parties(fillers), _parties(rest)


def verbs_and_events(passage: Annotation) -> list[tuple[Token, Event]]:
    at = {token.span: token for token in tokens(passage)}
    return [(at[event.target[0]], event) for event in passage.events if event.pos == "VERB" and event.target[0] in at]


def head_of(span: Span | None, verb: Token) -> Token | None:
    inside = [token for token in verb.neighbours if span and span[0] <= token.span[0] < span[1]]
    return next((token for token in inside if token.head not in inside), None)


def _parties(nouns: Iterable[Token | None]) -> list[Party]:
    found = (party_at(noun) for noun in nouns if noun and noun.pos != "PRON" and not is_quoted(noun))
    return list({party.text: party for party in found if party}.values())


def _lemma(verb: Token, event: Event) -> str:
    """Return the roleset's lemma if it fits, since the lemmatiser guesses and may give "teas" for "teased"."""
    listed = re.split(r"[._]", event.roleset or "")[0]
    return listed if listed and inflected(listed, "past") == verb.lower else verb.lemma


def _objects(verb: Token) -> list[Token]:
    obliques = [noun for noun in verb.children("obl") if noun.preposition in _PREPOSITIONS]
    return [*verb.children("iobj", "obj", "nsubj:pass"), *obliques]


def _may_share_thing(fact: Fact, verb: Token) -> bool:
    return any(noun.pos == "PRON" or noun.lower in fact.thing.split() for noun in verb.children("obj"))


def _happened(verb: Token) -> bool:
    passage = verb.annotation
    if is_quoted(verb) or _UNREAL.search(passage.text[slice(*passage.sentences[sentence_of(verb)])]):
        return False
    helpers = {word.lemma for word in verb.children("aux", "mark", "advmod")}
    if helpers & word_set("not never will would can could should may might must before"):
        return False
    if verb.dep == "conj" and not verb.child("nsubj", "nsubj:pass") and verb.lower != inflected(verb.lemma, "past"):
        return _happened(verb.head)
    if verb.lower.endswith("ing") and verb.child("nsubj") and not verb.child("aux"):
        return False
    if verb.dep == "xcomp":
        return verb.head.lemma in ("start", "begin", "keep") and _happened(verb.head)
    if verb.dep == "advcl":
        is_timed = helpers & word_set("when after because as while since so until")
        return bool(is_timed) and "to" not in helpers and _happened(verb.head)
    return verb.dep in ("root", "conj", "parataxis") or (verb.dep == "acl:relcl" and _happened(verb.head.head))


def _worded(fact: Fact, noun: Token) -> Fact | None:
    """Add the words that the verb needs beside its two parties. Return None if they cannot go into a question."""
    verb, lemma = fact.verb, fact.lemma
    particle = " ".join(word.lower for word in verb.children("compound:prt"))
    goods = next((one for one in verb.children("obj", "nsubj:pass") if one != noun), None)
    clause = verb.child("xcomp", "ccomp")
    if noun.place < verb.place if noun.dep == "obl" else noun.phrase().before.endswith(" for "):
        return None
    if goods:
        link = noun.preposition or _DATIVES.get(lemma, "")
        if clause or particle or is_being(goods) or not (thing := _movable(goods, fact) or _vaguely(goods)):
            return None
        if not link:
            return replace(fact, tail=thing) if lemma in _TAKES_CLAUSE else None
        is_transfer = link in ("to", "for", "from", "at") and (link != "for" or _DATIVES.get(lemma) == "for")
        is_plural = thing != "something" and goods.phrase().is_plural
        return replace(fact, thing=thing, link=link, is_thing_plural=is_plural) if is_transfer else None
    if noun.dep == "obl":
        adverbs = [word.lower for word in verb.neighbours[verb.place + 1 : noun.phrase().first] if word.pos != "PUNCT"]
        if lemma == "say":
            return replace(fact, thing="something", link="to") if noun.preposition == "to" else None
        if clause or len(adverbs) > 1 or lemma in _NEEDS_MORE:
            return None
        return replace(fact, link=" ".join([*adverbs, noun.preposition]))
    if clause or (lemma in ("tell", "ask") and not verb.child("obl")):
        # In "the tractor that Dad told him to avoid", the clause lacks its object.
        if lemma not in _TAKES_CLAUSE or verb.dep == "acl:relcl":
            return None
        words = clause and clause.place > noun.place and clause.child("mark") and _movable(clause, fact)
        vague = "about something" if lemma in _SPEECH - {"promise"} else "something"
        if clause and clause.dep == "xcomp" and not clause.phrase().has("how", "what", "where"):
            vague = "to do something"
        return replace(fact, tail=words or ("" if lemma == "help" else vague))
    following = [one for one in verb.children("obl", "advmod") if one.place > max(noun.place, verb.place)]
    if following and following[0].lower == "back" and not particle:
        particle = following.pop(0).lower
    place = following[0] if following and following[0].phrase().first <= noun.phrase().last + 2 else None
    is_place = place and (place.preposition not in ("", "by") or place.lower in ("home", "outside", "inside", "away"))
    tail = " ".join(filter(None, [particle, _movable(place, fact) if place and is_place else None]))
    if noun.dep == "iobj" or (not tail and lemma in _NEEDS_MORE | {"tell", "ask"}):
        return None
    return replace(fact, tail=tail)


def _movable(head: Token, fact: Fact) -> str | None:
    """Return the phrase of `head` if it is short and gives neither party away, by name or by pronoun."""
    phrase = head.phrase("advcl", "parataxis", "punct", *(("acl", "acl:relcl") if head.dep in ("obj", "obl") else ()))
    has_pronoun = any(token.lower in ("her", "his") and token.dep != "nmod:poss" for token in phrase.tokens)
    if has_pronoun or phrase.tokens[-1].lower == "his" or phrase.has(*_BOUND):
        return None
    if head.pos == "PRON" or len(phrase.tokens) > 9:
        return None
    text = re.sub(r"\b(his|her|their|its)\b", "the", " ".join(phrase.text.split()))
    return None if fact.agent.is_named_in(text) or fact.other.is_named_in(text) or is_quoted(head) else text


def _vaguely(goods: Token) -> str | None:
    return "something" if goods.lower in ("it", "something") or goods.pos == "NOUN" else None
