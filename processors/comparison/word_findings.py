"""What becomes of each word of one text in the other: does it keep its part, and does its event still happen?"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from processors.comparison.cast import NEGATORS, VIEWS, Cast, Part

_TAGS = ("ADJ", "ADP", "ADV", "AUX", "NOUN", "NUM", "PRON", "PROPN", "VERB")
_FATES = ("plays", "kept", "replaced", "moved", "swapped")
OF_WORDING = (*_TAGS, "present", "as often", "same before", "same after", "negator", "more negators", "fewer negators")
OF_SYNTAX = tuple(f"{view} {fate}" for view in ("preposition", "syntax") for fate in _FATES)
OF_EVENTS = (
    *("event", "negated", "same verb", "same scene", "converse", "same parties", "other polarity", "other modal"),
    *(f"{view} {fate}" for view in ("scene", "verb", "party") for fate in _FATES),
)
# Saved models depend on this order.
FINDINGS = (*OF_WORDING, *OF_EVENTS, *OF_SYNTAX)

Finding = tuple[int, str]


def word_findings(cast: Cast, other: Cast) -> list[set[str]]:
    """For each word of `cast`, those of the `FINDINGS` that hold."""
    findings: list[set[str]] = [set() for _ in cast.words]
    of_parts = (finding for view in VIEWS for finding in _of_parts(cast, other, view))
    for index, finding in (*_of_wording(cast, other), *_of_events(cast, other), *of_parts):
        findings[index].add(finding)
    return findings


def counterpart(index: int, cast: Cast, other: Cast) -> int | None:
    """The word of `other` whose event is most like this word's: by verb, then by scene, then by its parties."""
    event, scenes, parties = cast.events[index], cast.scenes[index], cast.parties[index]

    def likeness(there: int) -> tuple[bool, bool, int]:
        is_same_verb = event.lemma == other.events[there].lemma
        return is_same_verb, bool(scenes & other.scenes[there]), len(parties & other.parties[there])

    def of_its_kind(indices: Iterable[int]) -> list[int]:
        return [there for there in indices if (other.events[there].pos == "AUX") == (event.pos == "AUX")]

    # The same verb always wins, which spares a long text most of the comparisons.
    best = max(of_its_kind(other.events_of_verb[event.lemma]) or of_its_kind(other.events), key=likeness, default=None)
    return best if best is not None and any(likeness(best)) else None


def _of_wording(cast: Cast, other: Cast) -> Iterator[Finding]:
    here, there = Counter(cast.lemmas), Counter(other.lemmas)
    neighbours = _neighbours(other).values()
    befores, afters = ({(lemmas[1], lemmas[side]) for lemmas in neighbours} for side in (0, 2))
    surplus = sum(here[word] - there[word] for word in NEGATORS)
    for index, (word, lemma) in enumerate(zip(cast.words, cast.lemmas, strict=True)):
        holds = {"present": there[lemma], "as often": there[lemma] == here[lemma], "negator": lemma in NEGATORS}
        holds |= {str(word.pos): word.pos in _TAGS, "more negators": surplus > 0, "fewer negators": surplus < 0}
        yield from ((index, finding) for finding in holds if holds[finding])
    for index, (before, lemma, after) in _neighbours(cast).items():
        holds = {"same before": (lemma, before) in befores, "same after": (lemma, after) in afters}
        yield from ((index, finding) for finding in holds if holds[finding])


def _of_events(cast: Cast, other: Cast) -> Iterator[Finding]:
    for index, event in cast.events.items():
        holds = {"event": True, "negated": event.negated}
        if (there := counterpart(index, cast, other)) is not None:
            partner, shares_scene = other.events[there], bool(cast.scenes[index] & other.scenes[there])
            holds |= {
                "same verb": event.lemma == partner.lemma,
                "same scene": shares_scene,
                "converse": shares_scene and event.frame != partner.frame,
                "same parties": bool(cast.parties[index] & other.parties[there]),
                "other polarity": event.negated != partner.negated,
                "other modal": event.modal != partner.modal,
            }
        yield from ((index, finding) for finding in holds if holds[finding])


def _of_parts(cast: Cast, other: Cast, view: str) -> Iterator[Finding]:
    """A word has *moved* if it has lost one part and gained another, and *swapped* if its successor has moved too."""
    here, there = (
        {part: {c.lemmas[i] for i in words} for part, words in c.players[view].items()} for c in (cast, other)
    )
    gained, lost = _beyond(there, here), _beyond(here, there)
    for part, words in cast.players[view].items():
        successors = there.get(part, set()) - here[part]
        has_successor_moved = bool(successors & lost[part.scene])
        for index in words:
            lemma = cast.lemmas[index]
            is_kept = lemma in there.get(part, ())
            has_moved = not is_kept and lemma in gained[part.scene]
            is_swapped = has_moved and has_successor_moved
            fates = True, is_kept, not is_kept and bool(successors), has_moved, is_swapped
            yield from ((index, f"{view} {fate}") for fate, holds in zip(_FATES, fates, strict=True) if holds)


def _beyond(players: dict[Part, set[str]], others: dict[Part, set[str]]) -> dict[str, set[str]]:
    """For each scene, the lemmas that play some part in `players` that they do not play in `others`."""
    found: dict[str, set[str]] = defaultdict(set)
    for part, lemmas in players.items():
        found[part.scene] |= lemmas - others.get(part, set())
    return found


def _neighbours(cast: Cast) -> dict[int, tuple[str, str, str]]:
    """Each content word's lemma between those of the content words beside it."""
    indices = list(filter(cast.is_content, range(len(cast.words))))
    lemmas = ["", *(cast.lemmas[index] for index in indices), ""]
    return dict(zip(indices, zip(lemmas, lemmas[1:], lemmas[2:], strict=False), strict=False))
