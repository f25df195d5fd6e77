"""FMSR's flags for each word of a pair: does it keep its role in the other text, and does its event still happen?"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from frame_parsing.records import Span, words_in
from processors.alignment.text_roles import VIEWS, RoleKey, TextRoles

NEGATORS = frozenset(["neither", "never", "no", "nobody", "none", "nor", "not", "nothing", "nowhere", "without"])
_ARTICLES = frozenset(["a", "an", "the"])
_TAGS = ("ADJ", "ADP", "ADV", "AUX", "NOUN", "NUM", "PRON", "PROPN", "VERB")
_CHANGES = ("filler", "kept", "replaced", "moved", "swapped")
LEXICAL_FLAGS = (
    *_TAGS,
    *("present", "as often", "same before", "same after", "negator", "more negators", "fewer negators"),
)
SYNTAX_FLAGS = tuple(f"{view} {change}" for view in ("preposition", "syntax") for change in _CHANGES)
EVENT_FLAGS = (
    *("event", "negated", "same verb", "same scene", "converse", "same parties", "other polarity", "other modal"),
    *(f"{view} {change}" for view in ("scene", "verb", "party") for change in _CHANGES),
)
# Saved models depend on this order.
WORD_FLAGS = (*LEXICAL_FLAGS, *EVENT_FLAGS, *SYNTAX_FLAGS)
_BITS = {flag: 1 << place for place, flag in enumerate(WORD_FLAGS)}

# The index of a word, and for some flags whether each holds.
_Flags = Iterator[tuple[int, dict[str, object]]]


def word_flags(text: TextRoles, other: TextRoles) -> list[set[str]]:
    """Return, for each word of `text`, those of the `WORD_FLAGS` that hold."""
    flags: list[set[str]] = [set() for _ in text.words]
    of_roles = (found for view in VIEWS for found in _role_flags(text, other, view))
    for index, holds in (*_lexical_flags(text, other), *_event_flags(text, other), *of_roles):
        flags[index].update(filter(holds.get, holds))
    return flags


def compared_words(text: TextRoles, other: TextRoles, tokens: Sequence[Span], first_token: int) -> list[list[int]]:
    """Return, for each word that the encoder reads, its first token, the token after its last, and its flags as bits.

    `tokens` are the spans of the text's tokens. Articles and punctuation are left out. An empty text is padding.
    """
    rows = []
    for span, lemma, flags in zip(text.spans, text.lemmas, word_flags(text, other), strict=True):
        if (covered := words_in(span, tokens)) and lemma not in _ARTICLES and any(map(str.isalnum, lemma)):
            rows.append([first_token + covered.start, first_token + covered.stop, sum(_BITS[flag] for flag in flags)])
    return rows or [[0, 0, 0]]


def aligned_predicate(index: int, text: TextRoles, other: TextRoles) -> int | None:
    """Return the word of `other` whose event is most like this word's: by verb, then scene, then participants."""
    event, scenes, participants = text.predicate_at[index].event, text.scenes[index], text.participants[index]

    def likeness(there: int) -> tuple[bool, bool, int]:
        is_same_verb = event.lemma == other.predicate_at[there].event.lemma
        return is_same_verb, bool(scenes & other.scenes[there]), len(participants & other.participants[there])

    def of_its_kind(indices: Iterable[int]) -> list[int]:
        return [there for there in indices if other.predicate_at[there].event.is_auxiliary == event.is_auxiliary]

    # The same verb always wins, which spares a long text most of the comparisons.
    best = max(of_its_kind(other.verbs[event.lemma]) or of_its_kind(other.predicate_at), key=likeness, default=None)
    return best if best is not None and any(likeness(best)) else None


def _lexical_flags(text: TextRoles, other: TextRoles) -> _Flags:
    here, there = Counter(text.lemmas), Counter(other.lemmas)
    neighbours = _neighbours(other).values()
    befores, afters = ({(lemmas[1], lemmas[side]) for lemmas in neighbours} for side in (0, 2))
    surplus = sum(here[word] - there[word] for word in NEGATORS)
    for index, (word, lemma) in enumerate(zip(text.words, text.lemmas, strict=True)):
        yield index, {"present": there[lemma], "as often": there[lemma] == here[lemma], "negator": lemma in NEGATORS}
        yield index, {str(word.pos): word.pos in _TAGS, "more negators": surplus > 0, "fewer negators": surplus < 0}
    for index, (before, lemma, after) in _neighbours(text).items():
        yield index, {"same before": (lemma, before) in befores, "same after": (lemma, after) in afters}


def _event_flags(text: TextRoles, other: TextRoles) -> _Flags:
    for index, (event, *_) in text.predicate_at.items():
        holds: dict[str, object] = {"event": True, "negated": event.negated}
        if (there := aligned_predicate(index, text, other)) is not None:
            partner, shares_scene = other.predicate_at[there].event, text.scenes[index] & other.scenes[there]
            holds |= {
                "same verb": event.lemma == partner.lemma,
                "same scene": shares_scene,
                "converse": shares_scene and event.frame != partner.frame,
                "same parties": text.participants[index] & other.participants[there],
                "other polarity": event.negated != partner.negated,
                "other modal": event.modal != partner.modal,
            }
        yield index, holds


def _role_flags(text: TextRoles, other: TextRoles, view: str) -> _Flags:
    """Yield how each filler's role changes in one view.

    A word has *moved* if it has lost one role and gained another, and *swapped* if its successor has moved too.
    """
    here, there = (
        {role: {side.lemmas[i] for i in words} for role, words in side.fillers[view].items()} for side in (text, other)
    )
    gained, lost = _extra_fillers(there, here), _extra_fillers(here, there)
    for role, words in text.fillers[view].items():
        successors = there.get(role, set()) - here[role]
        has_successor_moved = bool(successors & lost[role.scope])
        for index in words:
            is_kept = text.lemmas[index] in there.get(role, ())
            has_moved = not is_kept and text.lemmas[index] in gained[role.scope]
            changes = True, is_kept, not is_kept and successors, has_moved, has_moved and has_successor_moved
            yield index, {f"{view} {change}": holds for change, holds in zip(_CHANGES, changes, strict=True)}


def _extra_fillers(fillers: dict[RoleKey, set[str]], others: dict[RoleKey, set[str]]) -> dict[str, set[str]]:
    """Return, for each scope, the lemmas that fill some role in `fillers` that they do not fill in `others`."""
    found: dict[str, set[str]] = defaultdict(set)
    for role, lemmas in fillers.items():
        found[role.scope] |= lemmas - others.get(role, set())
    return found


def _neighbours(text: TextRoles) -> dict[int, tuple[str, str, str]]:
    """Map the index of each content word to its lemma, between those of the content words beside it."""
    indices = list(filter(text.is_content, range(len(text.words))))
    lemmas = ["", *(text.lemmas[index] for index in indices), ""]
    return dict(zip(indices, zip(lemmas, lemmas[1:], lemmas[2:], strict=False), strict=False))
