"""Rules that find whether an event is negated, and its modal verb."""

from collections.abc import Mapping

from frame_parsing.events.event_decoding import Proposition
from frame_parsing.events.event_trees import Tree
from frame_parsing.network.parser_events import NUMBERED

_NOT = ("not", "n't", "nt", "never", "neither", "nor")
_NONE = ("nobody", "noone", "nothing", "none", "nowhere", "neither")
# "Not only did she win": these leave the event standing.
_UNDOES_NOT = ("only", "just", "merely")
# "Failed to pay" means that nobody paid, and "did not fail to pay" that somebody did.
_DENY = ("fail", "refuse", "decline", "neglect", "forget", "omit", "unable")
# "Managed to pay" is as true as "paid".
_AFFIRM = ("manage", "bother", "able", "dare", "get", "seem", "appear", "go")
_MODALS = ("will", "would", "can", "could", "may", "might", "shall", "should", "must", "ought")
_CLIPPED_MODALS = {"wo": "will", "'ll": "will", "ll": "will", "ca": "can", "sha": "shall"}


def modal_of(tree: Tree, proposition: Proposition) -> str | None:
    """Return the event's modal verb in its full form: "will" for "won't"."""
    marked = [filler.pieces[0].start for filler in proposition.fillers if filler.label == "ARGM-MOD"]
    auxiliaries = [] if tree.is_a(proposition.word, "aux") else tree.children(_clause(tree, proposition.word), "aux")
    for word in (*auxiliaries, *marked):
        # "'d" is "had" as often as "would", and the lemma tells which.
        for spelling in (tree.forms[word], tree.lemmas[word], _CLIPPED_MODALS.get(tree.forms[word])):
            if spelling in _MODALS:
                return spelling
    return None


def _clause(tree: Tree, word: int) -> int:
    """Return the head of a word's clause: the word itself or, for a copula, its complement."""
    return tree.heads[word] if tree.is_a(word, "cop") else word


def is_negated(tree: Tree, word: int, by_word: Mapping[int, Proposition]) -> bool:
    """Whether the event at `word` is negated. "Nobody failed to pay" needs the other propositions, in `by_word`."""
    clause = _clause(tree, word)
    governor = tree.heads[clause]
    fillers = by_word[word].fillers if word in by_word else []
    nots = [filler.pieces[0].start for filler in fillers if filler.label == "ARGM-NEG"]
    nots += [child for child in tree.children(clause, "advmod", "cc") if _is_not(tree, child)]
    has_not = any(not set(tree.forms[place + 1 : place + 2]) & set(_UNDOES_NOT) for place in nots)
    markers = {tree.forms[child] for child in tree.children(clause, "mark", "case")}

    if tree.is_a(clause, "xcomp") and tree.lemmas[governor] in _DENY + _AFFIRM and "to" in markers:
        is_undone = is_negated(tree, governor, by_word) != (tree.lemmas[governor] in _DENY)
        is_own = any(governor < place < clause for place in nots)
        return is_undone != is_own or _has_no_party(tree, clause, [])
    if markers & {"without", "w/o", "instead"}:
        # "Never leaves without paying" pays.
        return not (tree.is_a(clause, "advcl") and "instead" not in markers and is_negated(tree, governor, by_word))
    heads = [tree.head_of(filler.pieces[0]) for filler in fillers if filler.label in NUMBERED]
    return has_not or _has_no_party(tree, clause, heads) or _shares_not(tree, clause, by_word)


def _is_not(tree: Tree, word: int) -> bool:
    return tree.forms[word] in _NOT or (tree.forms[word] == "longer" and tree.forms[word - 1] == "no")


def _has_no_party(tree: Tree, clause: int, heads: list[int]) -> bool:
    """Whether the clause is "no refund" itself, or has "nobody" or "no refund" in a role."""
    # In "said there was no fraud", or "said it was no joke", the saying stands.
    phrases = [head for head in heads if not tree.children(head, "cop", "nsubj")]
    for word in (clause, *phrases, *tree.children(clause, "nsubj", "obj", "iobj", "obl:agent")):
        openers = {tree.forms[child] for child in tree.children(word, "det", "cc:preconj")}
        if tree.forms[word] in _NONE or openers & {"no", "neither"}:
            return True
    return False


def _shares_not(tree: Tree, clause: int, by_word: Mapping[int, Proposition]) -> bool:
    """Whether a verb shares the negation of the one before it, as in "did not call or write"."""
    joined_by = {tree.forms[child] for child in tree.children(clause, "cc")}
    is_bare = tree.is_a(clause, "conj") and not tree.children(clause, "nsubj", "aux", "cop")
    return is_bare and "or" in joined_by and is_negated(tree, tree.heads[clause], by_word)
