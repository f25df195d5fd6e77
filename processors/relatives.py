"""Which frames and roles say the same thing, by FrameNet's relations."""

from collections import defaultdict

from processors.lexicon import Lexicon

MOST_RELATIVES = 6


def relatives(lexicon: Lexicon) -> list[list[int]]:
    """For each label id, from 0: the labels that it inherits from, and the other perspectives on its scene; then 0.

    Commerce_sell's Buyer so has Giving's Recipient and Commerce_buy's Buyer. Two labels are related if either lists
    the other. Heirs of one parent are not: most frames are an Event in the end.
    """
    found: list[set[int]] = [set() for _ in range(1 + lexicon.label_count)]
    perspectives = defaultdict(set)
    first_role = 1 + len(lexicon.frames)
    for relation in lexicon.relations:
        if relation.kind in ("Inheritance", "Perspective_on"):
            roles = ((first_role + parent, first_role + child) for parent, child in relation.roles)
            for parent, child in [(1 + relation.parent, 1 + relation.child), *roles]:
                found[child].add(parent)
                if relation.kind == "Perspective_on":
                    perspectives[parent].add(child)
    for children in perspectives.values():
        for child in children:
            found[child] |= children - {child}
    return [sorted(labels) + [0] * (MOST_RELATIVES - len(labels)) for labels in found]
