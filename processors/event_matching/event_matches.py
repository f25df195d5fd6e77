"""How each option fits the passage's events: does it fill the role that the question asks for, or another?"""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from processors.event_matching.happenings import ANY_VERB, Happening, Lemmas, Role, Story

# Saved models depend on this order. Each match lies between -1 and 1.
MATCHES = (
    "asked_role",  # the option fills the role that is asked for, in an event like the question's
    "other_role",  # it fills another role of that event
    "other_polarity",  # it fills the asked role, but one of the two events is negated
    "same_sentence",  # it is in that event's sentence
    "nearby",  # or in the sentence before or after
    "in_order",  # on the side of that event that "before" or "after" asks for
    "told",  # the option's own events are in the passage, with the same fillers in the same roles
    "swapped",  # they are, with fillers in other roles
    "denied",  # they are, with the other polarity
    "mentioned",  # its words are anywhere in the passage
    "mentioned_if_not",  # the same, where the question asks what is not so
    "in_question",  # its words are the question's own
)
_LATER = {"after": 1, "next": 1, "then": 1, "last": 1, "finally": 1, "before": -1, "first": -1}
_NOT = frozenset(["not", "n't", "n’t", "never", "except", "wrong", "false"])
# How alike two events are for their verbs alone. "Be" and "do" say little.
_SAME_SCENE, _UNRELATED, _LIGHT_VERBS = 0.8, 0.3, frozenset(["be", "do", "happen"])


class Alignment(NamedTuple):
    """An `event` beside one that the passage has `told`, with their roles compared by their names in `scenes`.

    `agreement` and `crossing` are the shares of its fillers that have the same role there, and another one.
    """

    event: Happening
    told: Happening
    scenes: set[str]
    kinship: float
    agreement: float
    crossing: float

    @property
    def fit(self) -> float:
        return self.kinship * ((1 + self.agreement - self.crossing) / 2) ** 2

    @property
    def is_denied(self) -> bool:
        return self.event.negated != self.told.negated


def event_matches(passage: Story, question: Story, *choices: Story) -> list[list[float]]:
    """The `MATCHES` of each option. Their order changes nothing."""
    asked = list(_alignments(question, passage))
    shared = Counter(lemma for choice in choices for lemma in choice.lemmas)
    rows = []
    for choice in choices:
        # A word counts for as much as it tells this option from the others.
        own = {lemma: (len(choices) - shared[lemma]) / shared[lemma] for lemma in choice.lemmas}
        found = _as_answer(own, asked, passage, question) | _as_statement(list(_alignments(choice, passage)))
        found["mentioned"], found["in_question"] = _share(own, passage.lemmas), _share(own, question.lemmas)
        found["mentioned_if_not"] = found["mentioned"] * bool(question.forms & _NOT)
        rows.append([found[name] for name in MATCHES])
    return rows


def _as_answer(option: Lemmas, asked: list[Alignment], passage: Story, question: Story) -> dict[str, float]:
    in_sentence = dict(enumerate(_share(option, sentence) for sentence in passage.sentences))
    best, around = dict.fromkeys(("asked_role", "other_role", "other_polarity"), 0.0), dict.fromkeys((-1, 0, 1), 0.0)
    for aligned in asked:
        wanted = [role for role in aligned.event.roles if role.is_asked]
        for role in aligned.told.roles if wanted else ():
            if any(_is_same(role, other, aligned.scenes) for other in wanted):
                name = "other_polarity" if aligned.is_denied else "asked_role"
            elif role.is_core:
                name = "other_role"
            else:
                continue
            best[name] = max(best[name], aligned.fit * _share(option, role.filler))
        for step in around:
            around[step] = max(around[step], aligned.fit * in_sentence.get(aligned.told.sentence + step, 0.0))
    before, same, after = around.values()
    direction = max(-1, min(1, sum(_LATER.get(form, 0) for form in question.forms)))
    return best | {"same_sentence": same, "nearby": max(before, after), "in_order": direction * (after - before)}


def _as_statement(stated: list[Alignment]) -> dict[str, float]:
    def best(denied: bool) -> float:
        return max((a.kinship * a.agreement**2 for a in stated if a.is_denied == denied), default=0.0)

    swapped = max((aligned.kinship * aligned.crossing for aligned in stated), default=0.0)
    return {"told": best(denied=False), "denied": best(denied=True), "swapped": swapped}


def _alignments(story: Story, passage: Story) -> Iterator[Alignment]:
    for event in story.happenings:
        known = [role for role in event.roles if role.filler and not role.is_asked]
        for told in passage.happenings:
            if event.verb == told.verb:
                scenes, kinship = {event.verb}, _UNRELATED if event.verb in _LIGHT_VERBS else 1.0
            elif scenes := set(event.scenes & told.scenes):
                kinship = _SAME_SCENE
            else:
                scenes, kinship = {ANY_VERB}, _UNRELATED
            shares = [_placing(role, told, scenes) for role in known] or [(0.0, 0.0)]
            agreement, crossing = map(fmean, zip(*shares, strict=True))
            if kinship > _UNRELATED or agreement:
                yield Alignment(event, told, scenes, kinship, agreement, crossing)


def _placing(role: Role, told: Happening, scenes: set[str]) -> tuple[float, float]:
    """How much of a filler has the same role in the other event, and how much more of it has another core role."""
    same = other = 0.0
    for candidate in told.roles:
        share = _share(role.filler, candidate.filler)
        if _is_same(role, candidate, scenes) or not (role.is_core and candidate.is_core):
            same = max(same, share)
        else:
            other = max(other, share)
    return same, max(other - same, 0.0)


def _is_same(role: Role, other: Role, scenes: set[str]) -> bool:
    return any(role.names[scene] and role.names[scene] == other.names[scene] for scene in scenes)


def _share(wanted: Lemmas, named: Lemmas) -> float:
    whole = sum(wanted.values())
    return whole and sum(weight * named.get(lemma, 0.0) for lemma, weight in wanted.items()) / whole
