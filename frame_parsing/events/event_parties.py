"""Rules that find an event's agent and patient, which are the same in the active and in the passive."""

import re

from frame_parsing.events.event_decoding import Proposition
from frame_parsing.events.event_trees import Tree
from frame_parsing.lexicon.rolesets import NumberedRole
from frame_parsing.network.parser_events import NUMBERED

_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
_PEOPLE = ("i", "we", "you", "he", "she", "they", "me", "us", "him", "her", "them", "someone", "nobody", "everyone")
_GROUPS = ("agency", "bank", "business", "club", "company", "crew", "family", "firm", "group", "staff", "team")
# PropBank's tags for where something is, comes from or goes.
_PLACES = ("LOC", "DIR", "SRC", "TMP", "EXT")
_TRAVEL = ("Ride_vehicle", "Travel", "Arriving", "Departing")
# How PropBank describes an ARG1 that moves.
_IN_MOTION = re.compile(r"in motion|\bmov(ed|ing)\b|relocated")


def agent_and_patient(tree: Tree, proposition: Proposition) -> tuple[range | None, range | None]:
    """Return the positions of the agent's words and of the patient's, without a preposition."""
    filled = _numbered_fillers(tree, proposition)
    doer = _doer(tree, proposition, filled)
    agent = filled.pop(doer) if doer else None
    patient = _undergoer(tree, proposition, filled)
    return _noun_phrase(tree, agent), _noun_phrase(tree, patient)


def _numbered_fillers(tree: Tree, proposition: Proposition) -> dict[str, range]:
    """Map ARG0, ARG1 and so on, in order, to their words. A relative pronoun serves if its noun phrase is missing."""
    filled = {}
    for filler in sorted(proposition.fillers, key=lambda filler: not filler.label.startswith("R-")):
        if (label := filler.label.removeprefix("R-")) in NUMBERED:
            filled[label] = max(filler.pieces, key=len)
    if filled and "ARG0" not in filled and (subject := _unlabelled_subject(tree, proposition)):
        filled["ARG0"] = subject
    if filled and "ARG1" not in filled and (shared := _shared_object(tree, proposition)):
        filled["ARG1"] = shared
    return dict(sorted(filled.items()))


def _unlabelled_subject(tree: Tree, proposition: Proposition) -> range | None:
    """Return an active verb's subject, or that of the clause it joins, if the network gave it no role."""
    clause, roleset = proposition.word, proposition.roleset
    if tree.tags[clause] != "VERB" or (roleset and not roleset.role("ARG0")):
        return None
    if not tree.children(clause, "nsubj") and tree.children(clause, "obj") and tree.is_a(clause, "conj", "advcl"):
        clause = tree.heads[clause]
    subject = next((child for child in tree.children(clause) if tree.labels[child] == "nsubj"), None)
    if subject is None or any(subject in piece for filler in proposition.fillers for piece in filler.pieces):
        return None
    return _phrase(tree, subject)


def _shared_object(tree: Tree, proposition: Proposition) -> range | None:
    """Return the object that a verb shares with the next, as in "blocks or delays mail".

    After "and" the next verb's object is too often its own: "called and left a message".
    """
    verb, following = proposition.word, proposition.word + 2
    takes_object = tree.tags[verb] == "VERB" and _role(proposition, "ARG1").function not in _PLACES
    if not (takes_object and following in tree.children(verb, "conj") and tree.forms[verb + 1] in ("or", "nor")):
        return None
    return next((_phrase(tree, head) for head in tree.children(following, "obj")), None)


def _phrase(tree: Tree, head: int) -> range:
    words = [word for word in tree.under(head) if tree.tags[word] != "PUNCT"] or [head]
    return range(words[0], words[-1] + 1)


def _role(proposition: Proposition, label: str) -> NumberedRole:
    listed = proposition.roleset and proposition.roleset.role(label)
    return listed or NumberedRole(label, "", "PAG" if label == "ARG0" else "PPT", "", {})


def _doer(tree: Tree, proposition: Proposition, filled: dict[str, range]) -> str | None:
    if not filled:
        return None
    first, *others = (_role(proposition, label) for label in filled)
    if first.label == "ARG0":
        # "The fruit decayed": only the number is that of a doer.
        undergoes = first.thematic_role == "patient" or first.description.lower().startswith("thing")
        return None if undergoes and first.function == "PPT" and not others else first.label
    if tree.children(proposition.word, "aux:pass"):
        return None
    # "She failed the test" has its doer as ARG1.
    acts_on_another = first.function == "PAG" and any(other.function == "PPT" for other in others)
    if first.label == "ARG1" and (acts_on_another or _moves_by_choice(tree, proposition, filled["ARG1"])):
        return "ARG1"
    return _subject_with_object(tree, proposition, filled)


def _moves_by_choice(tree: Tree, proposition: Proposition, arg1: range) -> bool:
    """Whether ARG1 is a person or firm that goes somewhere: "we moved to Leeds", but not "the ball moved"."""
    head, role = tree.head_of(arg1), _role(proposition, "ARG1")
    is_person = (
        tree.forms[head] in _PEOPLE or tree.lemmas[head] in _GROUPS or tree.tags[head] == "PROPN" or head in tree.people
    )
    is_subject = tree.tags[proposition.word] == "VERB" and tree.labels[head] == "nsubj"
    travels = proposition.roleset is not None and not set(_TRAVEL).isdisjoint(proposition.roleset.frames)
    moves = is_subject and role.thematic_role != "patient" and (travels or bool(_IN_MOTION.search(role.description)))
    return is_person and (moves or "comer" in role.description or "goer" in role.description)


def _subject_with_object(tree: Tree, proposition: Proposition, filled: dict[str, range]) -> str | None:
    """Return the role of a subject that acts on an object in the place of ARG0, as in "the guard blocked the door"."""
    if not (proposition.roleset and proposition.roleset.role("ARG0")):
        return None
    arcs = {label: tree.labels[tree.head_of(words)] for label, words in filled.items()}
    # The object of "prices rose 5%" is not acted on.
    is_acted_on = any(
        arc == "obj" and _role(proposition, label).function in ("PPT", "GOL") for label, arc in arcs.items()
    )
    subject = next((label for label, arc in arcs.items() if arc == "nsubj"), None)
    return subject if is_acted_on and tree.tags[proposition.word] == "VERB" else None


def _undergoer(tree: Tree, proposition: Proposition, filled: dict[str, range]) -> range | None:
    """Return the patient: ARG1, unless another role is the object, as in "paid the plumber"."""
    for label, words in filled.items():
        is_object = tree.is_a(tree.head_of(words), "obj", "iobj", "nsubj:pass")
        if not _opens_with_preposition(tree, words) and (label in ("ARG0", "ARG1") or is_object):
            return words
    return None if _role(proposition, "ARG1").function in _PLACES else filled.get("ARG1")


def _opens_with_preposition(tree: Tree, words: range) -> bool:
    return len(words) > 1 and tree.tags[words[0]] == "ADP" and tree.is_a(words[0], "case")


def _noun_phrase(tree: Tree, words: range | None) -> range | None:
    if words is None:
        return None
    while _opens_with_preposition(tree, words) or (len(words) > 1 and tree.forms[words[0]] == "by"):
        words = words[1:]
    # A noun's doer: "the team's decision".
    if len(words) > 1 and tree.tags[words[-1]] == "PART" and tree.is_a(words[-1], "case"):
        words = words[:-1]
    return _antecedent(tree, words[0]) if len(words) == 1 and tree.forms[words[0]] in _RELATIVE_PRONOUNS else words


def _antecedent(tree: Tree, pronoun: int) -> range:
    clause = tree.heads[pronoun]
    while tree.is_a(clause, "xcomp", "conj"):
        clause = tree.heads[clause]
    noun = tree.heads[clause]
    opens_clause = not any(
        tree.tags[word] not in ("ADP", "CCONJ", "PUNCT") for word in tree.under(clause) if word < pronoun
    )
    if not (tree.is_a(clause, "acl:relcl") and noun < pronoun and opens_clause):
        return range(pronoun, pronoun + 1)
    parts = tree.children(noun, "det", "amod", "compound", "nummod", "nmod", "flat")
    words = [noun, *(word for part in parts for word in tree.under(part) if word < pronoun)]
    return range(min(words), max(words) + 1)
