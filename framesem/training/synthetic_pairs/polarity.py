"""Rewrites of negations and opposites."""

import re
from collections.abc import Iterator

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.opposites import opposites_of
from framesem.training.synthetic_pairs.phrases import Rewrite, Token, rewritten, tokens, word_set
from framesem.training.synthetic_pairs.verbs import VerbForm, form_of, inflected

_HELPERS = ("aux", "aux:pass", "cop")
_WHOLE = {"ca": "can", "wo": "will"}
_NEEDS_NEGATION = re.compile(r"\b(any\w*|yet|either|even|ever|at all|still|only|until|but|nor|sure|much|why not|so)\b")
_RESISTS_NEGATION = re.compile(
    r"n't\b|\b(not|cannot|no|never|nothing|none|some\w*|also|only|already|still|just|too|both|several|however|please)\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"(is|are|was|were|do|does|did|can|could|will|would|should|has|have)(n't)? ", re.IGNORECASE)
_OTHER_WORDS = (
    (r"\bI (can't|cannot|can not) (?!seem)", "I am unable to "),
    (r"\bI (couldn't|could not) ", "I was unable to "),
    (r"\b(I am|I'm) (unable|not able) to\b", "I can't"),
    (r"\b(was|were) (unable|not able) to\b", "could not"),
    (r"\b(do not|don't) have (any|an?)\b", "have no"),
    (r"\b(does not|doesn't) have (any|an?)\b", "has no"),
    (r"\b(did not|didn't) have (any|an?)\b", "had no"),
    (r"\b([Tt]here (?:is|are|was|were))(?: not|n't) (any|an?)\b", r"\1 no"),
    (r"\b([Tt]here (?:are|were)) no\b(?! longer)", r"\1n't any"),
    (r"\b(did not|didn't) (?=(work|go|arrive|show|appear|win|reach|qualify)\b)", "failed to "),
    (r"\b(has not|hasn't) (arrived|appeared|changed|cleared|posted|updated) yet\b", r"has still not \2"),
    (r"\bstill (has|have)(?: not|n't) (\w+ed)\b", r"\1 not yet \2"),
    (
        r"\b(is|are|was|were|am)(?: not|n't) (able|available|aware|sure|clear|known|likely|happy|familiar|usual)\b",
        r"\1 un\2",
    ),
    (r"\b(is|are|was|were)(?: not|n't) (correct|valid|active|accurate|complete)\b", r"\1 in\2"),
    (
        r"\b(is|are|was|were) (?:un|in)(able|available|aware|clear|known|likely|successful|correct|valid|active)\b",
        r"\1 not \2",
    ),
    (r"\b(is|was)(?: not|n't) right\b", r"\1 wrong"),
    (r"\b(is|was) wrong\b(?! with)", r"\1 not right"),
    (r"\b(do not|don't) (know) anything\b", r"\2 nothing"),
    (r"\b(do not|don't) remember\b", "have forgotten"),
)
# Their opposites are built differently, or hold for a rarer sense.
_WITHOUT_USABLE_OPPOSITE = word_set(
    """arrive leave depart stay remain live die survive follow precede find miss hit catch keep save spend show pass
    believe stand sit help break fall drop grow contract book schedule continue marry divorce like multiply divide
    split separate advance establish notice credit debit fill appear confirm admit deny qualify fail succeed extend
    sleep wake release free reserve fire finish end fix pair gain hide reveal combine merge pull push allow permit
    many few more most less least same different similar last first right left sure certain present light top well
    long due hard close common natural complete day night end fall start rise win gain loss return interesting full join
    expand support able birth death war peace"""
)
_PARTICLE_VERBS = word_set("turn switch log sign go move")
_PREPOSITIONS = {"add": ("to", "from"), "remove": ("from", "to"), "delete": ("from", "to"), "connect": ("to", "from")}
_PREPOSITIONS |= {"link": ("to", "from"), "deposit": ("into", "from"), "withdraw": ("from", "into")}


def negations(annotation: Annotation) -> Iterator[Rewrite]:
    """Remove the one negation of a text, or add one to a text that has none."""
    words = tokens(annotation)
    negators = [token for token in words if token.lower in ("not", "n't") and token.place]
    if len(negators) == 1 and not _NEEDS_NEGATION.search(annotation.text):
        text = _affirmed(words[negators[0].place - 1], negators[0])
        if text:
            yield Rewrite(text, False, "negation")
    elif not _RESISTS_NEGATION.search(annotation.text):
        roots = (token for token in words if token.head == token)
        yield from (Rewrite(text, False, "negation") for root in roots if (text := _denied(root)))


def reworded_negations(annotation: Annotation) -> Iterator[Rewrite]:
    """Say a negation in other words, such as "unable to" for "can't"."""
    for pattern, other in _OTHER_WORDS:
        text, count = re.subn(pattern, other, annotation.text, count=1)
        if count:
            yield Rewrite(text, True, "reworded_negation")


def opposites(annotation: Annotation) -> Iterator[Rewrite]:
    """Replace one word with its opposite."""
    # "Is it open?" and "Is it closed?" ask for the same fact, as do "How old" and "How young".
    is_polar = _YES_OR_NO.match(annotation.text) and not re.match(r"\w+ (I|you)\b", annotation.text)
    for token in tokens(annotation):
        word = token.lemma if token.pos == "VERB" else token.lower
        found = opposites_of(word, "ADP" if token.dep in ("compound:prt", "mark") else token.pos)
        phrase = token.alone
        if (
            not found
            or word in _WITHOUT_USABLE_OPPOSITE
            or not phrase.stands_free
            or token.child("conj")
            or token.dep == "conj"
        ):
            continue
        is_said = f" {found[0]}" in annotation.text or phrase.before.lower().endswith("how ")
        if is_said or (token.place and not token.text.islower()) or (is_polar and token.head == token):
            continue
        if changes := _opposite(token, "confirm" if word == "cancel" else found[0]):
            yield Rewrite(rewritten(annotation, changes), False, "opposite")


def _opposite(token: Token, opposite: str) -> dict[tuple[int, int], str] | None:
    if token.pos == "VERB":
        if not (form := form_of(token)) or token.child("compound:prt", "xcomp", "ccomp"):
            return None
        own, other = _PREPOSITIONS.get(token.lemma, ("", ""))
        cases = [
            case
            for noun in token.children("obl", "obj")
            for n in (noun, *noun.children("nmod"))
            for case in n.children("case")
        ]
        return {token.span: inflected(opposite, form), **{case.span: other for case in cases if case.lower == own}}
    if token.lower in ("on", "off", "up", "down", "in", "out"):
        fits = token.dep == "compound:prt" and token.head.lemma in _PARTICLE_VERBS and token.head.lemma != "go"
    elif token.pos in ("ADP", "SCONJ"):
        fits = token.lower in (
            "before",
            "after",
            "above",
            "below",
            "inside",
            "outside",
        ) and token.head.head.lemma not in ("name", "look")
    else:
        fits = token.dep != "compound" and token.head.pos != "PROPN" and token.head.lemma != "school"
    return {token.span: opposite} if fits else None


def _affirmed(helper: Token, negator: Token) -> str | None:
    annotation, verb = helper.annotation, helper.head
    if helper.pos != "AUX" or (helper.place == 0 and helper.lower != "do"):
        return None
    subject = verb.child("nsubj", "nsubj:pass", "expl")
    if (
        helper.lemma == "do"
        and verb.place == negator.place + 1
        and (subject or helper.place == 0 or helper.lower == "do")
    ):
        form: VerbForm = "past" if helper.lower == "did" else "s" if helper.lower == "does" else "base"
        return rewritten(annotation, {(helper.span[0], verb.span[1]): inflected(verb.lemma, form)})
    if helper.lemma == "do" and not (subject and subject.place > helper.place):
        return None
    return rewritten(annotation, {(helper.span[0], negator.span[1]): _WHOLE.get(helper.lower, helper.text)})


def _denied(root: Token) -> str | None:
    annotation, subject = root.annotation, root.child("nsubj", "nsubj:pass")
    helper, form = root.child(*_HELPERS), form_of(root) if root.pos == "VERB" else None
    opening = tokens(annotation)[0]
    if (
        root.child("conj")
        and not all(other.child("nsubj", "nsubj:pass") for other in root.children("conj"))
        and not helper
    ):
        return None
    if not subject:
        is_order = (
            root.place == 0
            and form == "base"
            and root.lemma not in ("tell", "let", "give", "show", "help", "thank", "find")
        )
        return rewritten(annotation, {root.span: f"don't {root.lower}"}) if is_order else None
    if helper and helper.place < subject.place:
        # "Isn't it late?" asks what "Is it late?" does, but "Why isn't it?" asks something else.
        end = subject.phrase().span[1]
        return rewritten(annotation, {(end, end): " not"}) if opening.lower == "why" else None
    if annotation.text.endswith("?") or opening.lower.startswith(("wh", "how")) or subject.place > root.place:
        return None
    if helper:
        return rewritten(annotation, {(helper.span[1], helper.span[1]): "not" if helper.lower == "can" else " not"})
    if (
        form not in ("base", "s", "past")
        or root.lemma == "be"
        or any(a.place < root.place for a in root.children("advmod"))
    ):
        return None
    do = inflected("do", form) + ("n't" if subject.lower == "i" else " not")
    return rewritten(annotation, {root.span: f"{do} {root.lemma}"})
