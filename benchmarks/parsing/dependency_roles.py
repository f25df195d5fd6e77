"""The baseline for events: rules that map the parser's dependencies to PropBank's roles, with nothing learned."""

from collections.abc import Collection, Iterator

from frame_parsing.events.event_decoding import Filler, Proposition
from frame_parsing.events.event_inputs import EventInputs, Sense
from frame_parsing.events.event_trees import Tree
from frame_parsing.network.parser_events import NUMBERED

_MODIFIERS = {"obl:unmarked": "ARGM-TMP", "advcl": "ARGM-ADV", "advmod": "ARGM-ADV", "discourse": "ARGM-DIS"}
_OF_NOUNS = {"nmod:poss": "ARG0", "nmod": "ARG1", "compound": "ARG1", "acl": "ARG1", "amod": "ARGM-ADJ"}
_BY_FIRST_WORD = {
    label: words.split()
    for label, words in {
        "ARGM-MOD": "will would can could may might shall should must wo ca 'll",
        "ARGM-NEG": "not n't nt never",
        "ARGM-TMP": "when while after before until since during now then always again still already ever often",
        "ARGM-LOC": "in at here there where",
        "ARGM-CAU": "because why",
        "ARGM-DIS": "also however so please",
    }.items()
}
_OF_THE_CLAUSE = ("nsubj", "csubj", "cop", "aux", "mark", "punct", "cc", "advcl", "parataxis", "discourse", "expl")


def propositions(inputs: EventInputs, tree: Tree, given: Collection[int] | None = None) -> list[Proposition]:
    """Every verb, and every noun or adjective that the lexicon lists, in its first sense."""
    found = []
    for word, listed in enumerate(inputs.senses(tree)):
        kind = {"VERB": "v", "AUX": "v", "NOUN": "n", "ADJ": "j"}.get(tree.tags[word])
        particles = {word, *tree.children(word, "compound:prt")}
        fitting = [sense for sense in listed if sense.kind == kind and set(sense.positions) <= particles]
        is_modal = tree.forms[word] in _BY_FIRST_WORD["ARGM-MOD"]
        if word in given if given is not None else fitting or (kind == "v" and not is_modal):
            sense = min(fitting, key=lambda sense: _rank(inputs, tree, word, sense), default=None)
            roleset = inputs.rolesets.all[sense.roleset] if sense else None
            numbers = [role.label for role in roleset.roles] if roleset and roleset.roles else list(NUMBERED)
            fillers = [] if tree.is_a(word, "aux") else list(_fillers(tree, word, [*numbers, "ARG2", "ARG2"]))
            found.append(Proposition(sense.positions if sense else (word,), tree.lemmas[word], roleset, 1.0, fillers))
    return found


def _rank(inputs: EventInputs, tree: Tree, word: int, sense: Sense) -> tuple[bool, int, bool, str]:
    roleset = inputs.rolesets.all[sense.roleset]
    lemma, _, number = roleset.name.rpartition(".")
    is_auxiliary = "auxiliary" in roleset.definition
    return is_auxiliary != tree.is_a(word, "aux"), -len(sense.positions), lemma != sense.lemma, number


def _fillers(tree: Tree, word: int, numbers: list[str]) -> Iterator[Filler]:
    """`numbers` are the labels of the roleset's roles: the subject takes the first, and the object the second."""
    clause = tree.heads[word] if tree.is_a(word, "cop") else word
    subject, direct, indirect = numbers[:3]
    core = {"nsubj": subject, "csubj": subject, "obl:agent": subject, "iobj": indirect}
    core |= {"nsubj:pass": direct if subject == "ARG0" else subject, "obj": direct, "ccomp": direct}
    core["xcomp"] = indirect if tree.children(word, "obj", "nsubj:pass") else direct
    roles = _OF_NOUNS if tree.tags[word] == "NOUN" else core | _MODIFIERS
    owner = clause
    while not tree.children(owner, "nsubj") and tree.is_a(owner, "conj", "xcomp", "advcl"):
        owner = tree.heads[owner]
    children = {*tree.children(clause), *tree.children(owner, "nsubj")}
    if clause != word:
        parts = [child for child in children if child > word and not tree.is_a(child, *_OF_THE_CLAUSE)]
        children -= set(parts)
        yield _filler(direct, [clause, *(member for part in parts for member in tree.under(part))])
    for child in children:
        words = [member for member in tree.under(child) if tree.tags[member] != "PUNCT"] or [child]
        by_word = (label for label, openers in _BY_FIRST_WORD.items() if tree.forms[words[0]] in openers)
        is_modifier = tree.is_a(child, "aux", "advmod", "advcl", "obl", "discourse")
        if label := (is_modifier and next(by_word, None)) or roles.get(tree.labels[child]):
            yield _filler(label, words)


def _filler(label: str, words: list[int]) -> Filler:
    return Filler(label, [range(min(words), max(words) + 1)], 1.0)
