"""Rewrites of who does what to whom: the passive, the dative, converse verbs and swapped parties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.nouns import is_actor, is_plain, is_symmetric
from framesem.training.synthetic_pairs.phrases import Chunk, Rewrite, Token, rewritten, tokens, word_set
from framesem.training.synthetic_pairs.verbs import finite, form_of, inflected

# Each verb, the preposition of its other party, and the verbs that tell the same from that party's side.
CONVERSES = {
    "sell": ("to", ("buy",)),
    "buy": ("from", ("sell",)),
    "give": ("to", ("get", "receive")),
    "get": ("from", ("give",)),
    "receive": ("from", ("give",)),
    "teach": ("to", ("learn",)),
    "learn": ("from", ("teach",)),
}
_DATIVES = word_set("award bring e-mail email give grant hand mail offer owe pay sell send show teach text")
_WITHOUT_PASSIVE = word_set(
    """be become cost do get have mean run lack resemble fit weigh last want need like love hate leave enter reach
    take spend feel miss wish meet marry join total number measure equal consist comprise remain turn try say go
    come suit mind let hope think guess bear return start begin stop play gain lose forget please thank live die
    graduate attend include contain"""
)
# Their objects are seldom the kind of thing that could be the subject, even if they have a name.
_ONE_WAY = word_set(
    """attend use have found co-found release win enter reach write produce perform build make take move return go come
    work travel establish publish open design record buy sell get receive leave need want do complete"""
)
_BETWEEN_THINGS = word_set(
    """affect attract cause change control cover create damage destroy determine drive exceed follow hit improve
    increase influence inspire kill limit precede prevent protect reduce replace require support surround trigger
    worsen"""
)
_MUTUAL = (
    *("marry", "meet", "border", "resemble"),
    *(f"{verb} with" for verb in ("argue", "chat", "collaborate", "compete", "meet", "merge", "negotiate")),
)
# In the passive the thing stays the subject.
_PASSIVE_CONVERSES = {("sell", " to "): "bought by ", ("buy", " by "): "sold to ", ("give", " to "): "received by "}
_OF_PARTIES = ("", "by", "to", "from", "for", "about")
_MODALS = ("can", "could", "may", "might", "must", "should", "will", "would")
_BETWEEN = word_set("also later then first originally eventually subsequently previously recently soon often finally")


@dataclass(frozen=True)
class _Clause:
    """A subject and its verbs, with nothing between them but one of a few adverbs."""

    subject: Chunk
    verb: Token
    aspect: Literal["simple", "perfect", "progressive", "modal"]
    past: bool
    modal: str
    adverb: str

    @property
    def is_passive(self) -> bool:
        return self.subject.head.dep == "nsubj:pass"

    def opening(self, subject: Chunk, lemma: str | None = None, *, passive: bool = False) -> str:
        """Return the clause up to its verb, with another subject, and perhaps another verb or voice."""
        lemma = lemma or self.verb.lemma
        carrier = "be" if passive else lemma
        verbs = {
            "simple": [finite(carrier, subject, past=self.past)],
            "perfect": [finite("have", subject, past=self.past), "been" if passive else inflected(lemma, "participle")],
            "progressive": [finite("be", subject, past=self.past), "being" if passive else inflected(lemma, "ing")],
            "modal": [self.modal, carrier],
        }[self.aspect] + [inflected(lemma, "participle")] * passive
        verbs.insert(len(verbs) > 1, self.adverb)
        return " ".join(filter(None, [subject.as_subject(), *verbs]))

    def rewrite(self, last: Chunk, words: str, same: bool, kind: str) -> Rewrite:
        """Replace the text from the subject to the end of `last` with `words`."""
        text = rewritten(self.verb.annotation, {(self.subject.span[0], last.span[1]): words})
        return Rewrite(text, same, kind)

    def between(self, phrase: Chunk) -> str:
        """Return the text between the verb and a later phrase."""
        return self.verb.annotation.text[self.verb.span[1] : phrase.span[0]]


def voices(annotation: Annotation) -> Iterator[Rewrite]:
    """Put an active clause in the passive, or a passive one in the active."""
    for clause in _clauses(annotation):
        verb, subject = clause.verb, clause.subject
        if not (other := _other_party(clause)) or verb.child("iobj", "xcomp", "ccomp") or _refers_back(other):
            continue
        if clause.is_passive:
            rest = clause.between(other).removesuffix(" by ")
            yield clause.rewrite(other, f"{clause.opening(other)} {subject.as_object()}{rest}", True, "voice")
        elif verb.lemma not in _WITHOUT_PASSIVE and not verb.child("advcl") and other.head.lower not in ("it", "you"):
            # The parser may take the two objects of "taught my son chess" for one.
            may_be_two = verb.lemma in _DATIVES and other.head.child("compound")
            if may_be_two or (subject.head.pos == "PRON" and verb.head != verb):
                continue
            words = f"{clause.opening(other, passive=True)} by {subject.as_object()}"
            if not other.has("to") and not other.after.startswith((" of ", " that ", " to ", " as ")):
                yield clause.rewrite(other, words, True, "voice")


def swapped_parties(annotation: Annotation) -> Iterator[Rewrite]:
    """Swap the subject with an object that could do the same. With "meet" or "marry" the meaning stays."""
    for clause in _clauses(annotation):
        subject, verb = clause.subject, clause.verb
        if (verb.lemma in _ONE_WAY and verb.lemma not in CONVERSES) or verb.child("xcomp", "ccomp"):
            continue
        parties = [_other_party(clause), *(noun.phrase("case") for noun in verb.children("iobj", "obl"))]
        for rank, other in enumerate(parties):
            if not other or other.first < verb.place or not is_plain(other) or _refers_back(other):
                continue
            if subject.as_object().lower() == other.as_object().lower() or (rank == 0 and verb.lemma in CONVERSES):
                continue
            words = clause.opening(other, passive=clause.is_passive) + clause.between(other) + subject.as_object()
            are_actors = is_actor(subject.head) and is_actor(other.head)
            are_things = rank == 0 and verb.lemma in _BETWEEN_THINGS and subject.head.pos == other.head.pos == "NOUN"
            if verb.lemma + clause.between(other).rstrip() in _MUTUAL and not clause.is_passive:
                if are_actors and not re.search(r"\b(he|she|his|her|who|whom)\b|^,", other.after):
                    yield clause.rewrite(other, words, True, "symmetric")
            elif not is_symmetric(verb) and (are_things or (are_actors and other.head.preposition in _OF_PARTIES)):
                yield clause.rewrite(other, words, False, "swap")
                break


def converses(annotation: Annotation) -> Iterator[Rewrite]:
    """Tell a transfer from the other side: "Ann sold it to Bo" becomes "Bo bought it from Ann"."""
    for clause in _clauses(annotation):
        preposition, others = CONVERSES.get(clause.verb.lemma, ("", ()))
        if others and not clause.is_passive and (found := _transfer(clause.verb, preposition)):
            thing, party = found
            is_a_thing = thing.head.child("det", "nummod") or clause.verb.lemma in ("teach", "learn")
            if is_actor(clause.subject.head) and is_a_thing and not _refers_back(thing):
                for lemma in others:
                    words = f"{clause.opening(party, lemma)} {thing.text} {CONVERSES[lemma][0]} "
                    last = max(found, key=lambda phrase: phrase.last)
                    yield clause.rewrite(last, words + clause.subject.as_object(), True, "converse")
        for noun in clause.verb.children("obl", "obl:agent") if clause.is_passive else ():
            party = noun.phrase("case")
            if is_actor(noun) and (other := _PASSIVE_CONVERSES.get((clause.verb.lemma, clause.between(party)))):
                yield Rewrite(rewritten(annotation, {(clause.verb.span[0], party.span[0]): other}), True, "converse")


def datives(annotation: Annotation) -> Iterator[Rewrite]:
    """Turn "send me a card" into "send a card to me", or the other way."""
    for verb in tokens(annotation):
        if verb.pos == "VERB" and verb.lemma in _DATIVES and (found := _transfer(verb, "to")):
            thing, party = found
            span = min(thing.span[0], party.span[0]), max(thing.span[1], party.span[1])
            words = f"{thing.text} to {party.text}" if party.first < thing.first else f"{party.text} {thing.text}"
            # "Give me a recipe" has no other form, and neither has "sent it to her".
            is_fixed = thing.head.pos == "PRON" or (verb.lemma, party.text) == ("give", "me") or _refers_back(thing)
            may_be_place = party.head.pos == "PROPN" and party.text.istitle() and verb.lemma in ("send", "bring")
            are_names = thing.head.pos == party.head.pos == "PROPN"
            if not (is_fixed or may_be_place or are_names) and len(thing.tokens) <= 6:
                yield Rewrite(rewritten(annotation, {span: words}), True, "dative")


def _transfer(verb: Token, preposition: str) -> tuple[Chunk, Chunk] | None:
    """Return the thing and the other party, if both directly follow the verb."""
    parties = [noun for noun in verb.children("obl") if noun.preposition == preposition]
    parties += verb.children("iobj") if preposition == "to" else []
    if not (goods := verb.child("obj")) or len(parties) != 1 or not is_actor(parties[0]) or verb.child("compound:prt"):
        return None
    if any(noun.preposition != "of" for noun in parties[0].children("nmod")):
        return None
    thing, party = goods.phrase(), parties[0].phrase("case")
    one, other = sorted((goods.phrase(), parties[0].phrase()), key=lambda phrase: phrase.first)
    follow = one.first == verb.place + 1 and other.first == one.last + 1
    return (thing, party) if follow and is_plain(thing) and is_plain(party) else None


def _other_party(clause: _Clause) -> Chunk | None:
    """Return the object of an active verb, or the agent of a passive one."""
    verb = clause.verb
    if clause.is_passive:
        agents = [noun for noun in verb.children("obl", "obl:agent") if noun.preposition == "by"]
        if not agents or verb.child("obj") or not (is_actor(agents[0]) or agents[0].child("det")):
            return None
        other = agents[0].phrase("case")
        is_near = bool(re.fullmatch(r"( (in|on|at|to) [\w ]+)? by ", clause.between(other)))
    elif goods := verb.child("obj"):
        other = goods.phrase()
        is_near = other.first == verb.place + 1
    else:
        return None
    # After a comma, more of the phrase may follow than the parser saw.
    goes_on = re.match(r",(?! and (he|she|it|they|the)\b| but )| (and|or) [A-Z]| (who|which|that|of)\b", other.after)
    return other if is_near and is_plain(other) and not goes_on else None


def _refers_back(phrase: Chunk) -> bool:
    """Tell whether a phrase has a possessive that may point at the subject."""
    return phrase.has("his", "its", "their", "own") or any(t.lower == "her" and t != phrase.head for t in phrase.tokens)


def _clauses(annotation: Annotation) -> Iterator[_Clause]:
    for verb in tokens(annotation):
        noun = verb.child("nsubj", "nsubj:pass")
        if verb.pos != "VERB" or not noun or verb.dep == "acl:relcl" or verb.child("compound:prt", "expl"):
            continue
        # A verb that shares the subject would get the new one.
        if any(not other.child("nsubj", "nsubj:pass") for other in verb.children("conj")):
            continue
        subject, form = noun.phrase(), form_of(verb)
        if not form or not is_plain(subject) or any(aux.place < noun.place for aux in verb.children("aux", "aux:pass")):
            continue
        between = [token.lower for token in tokens(annotation)[subject.last + 1 : verb.place]]
        adverb = " ".join(word for word in between if word in _BETWEEN)
        helpers = [word for word in between if word not in _BETWEEN]
        if subject.last < verb.place and (found := _aspect(helpers, form, passive=noun.dep == "nsubj:pass")):
            past = helpers[0] in ("was", "were", "had") if helpers else form == "past"
            yield _Clause(subject, verb, found, past, "".join(helpers[:1]), adverb)


def _aspect(
    helpers: list[str], form: str, *, passive: bool
) -> Literal["simple", "perfect", "progressive", "modal"] | None:
    shape = re.sub(r"\b(am|is|are|was|were)\b", "BE", " ".join([*helpers, form]))
    shape = re.sub(r"\b(has|have|had)\b", "HAVE", re.sub(rf"\b({'|'.join(_MODALS)})\b", "MODAL", shape))
    if shape in (("BE participle",) if passive else ("base", "s", "past")):
        return "simple"
    if shape == ("HAVE been participle" if passive else "HAVE participle"):
        return "perfect"
    if shape == ("BE being participle" if passive else "BE ing"):
        return "progressive"
    return "modal" if shape == ("MODAL be participle" if passive else "MODAL base") else None
