"""Which frames and roles say the same thing, by FrameNet's relations."""

from collections import defaultdict
from functools import cache

from frame_parsing.lexicon.lexicon import Lexicon


def are_related(one: int, other: int, lexicon: Lexicon) -> bool:
    """Whether two label ids are the same, a child and its parent, or two perspectives on one scene.

    Commerce_sell's Buyer so meets Giving's Recipient and Commerce_buy's Buyer. Heirs of one parent do not meet: most
    frames are an Event in the end.
    """
    listed = _parents_and_perspectives(lexicon)
    return one == other or one in listed[other] or other in listed[one]


def perspectives_and_heirs(frame: str, lexicon: Lexicon) -> list[str]:
    """Return the frames for the same kind of event: its other perspectives, their scene, and their descendants."""
    views = [relation for relation in lexicon.relations if relation.kind == "Perspective_on"]
    heirs = [relation for relation in lexicon.relations if relation.kind == "Inheritance"]
    own = lexicon.frame_id(frame)
    scenes = {view.parent for view in views if view.child == own}
    found = {own} | {view.child for view in views if view.parent in scenes}
    while below := {relation.child for relation in views + heirs if relation.parent in found} - found:
        found |= below
    return sorted(lexicon.frames[other] for other in (found | scenes) - {own})


def scenes_of(frame: str, lexicon: Lexicon) -> dict[str, dict[str, str]]:
    """Map a frame, and each scene that it is a perspective on, to {the frame's role: its name there}.

    A frame shares the scenes of its parents and heirs, which is how "lend" and "get" reach Transfer.
    """
    return _scenes(lexicon).get(frame, {})


@cache
def _scenes(lexicon: Lexicon) -> dict[str, dict[str, dict[str, str]]]:
    names = [role.name for role in lexicon.roles]
    own: list[dict[str, dict[str, str]]] = [{} for _ in lexicon.frames]
    for view in (relation for relation in lexicon.relations if relation.kind == "Perspective_on"):
        own[view.child][lexicon.frames[view.parent]] = {names[below]: names[above] for above, below in view.roles}
    found = [
        {frame: {names[role]: names[role] for role in roles}} | scenes
        for frame, roles, scenes in zip(lexicon.frames, lexicon.roles_of_frame, own, strict=True)
    ]
    for kind, parent, child, bound in lexicon.relations:
        if kind == "Inheritance":
            for frame, relative, pairs in ((parent, child, bound), (child, parent, [pair[::-1] for pair in bound])):
                for scene, of_relative in own[relative].items():
                    through = {names[a]: of_relative[names[b]] for a, b in pairs if names[b] in of_relative}
                    found[frame].setdefault(scene, through)
    return dict(zip(lexicon.frames, found, strict=True))


@cache
def _parents_and_perspectives(lexicon: Lexicon) -> list[set[int]]:
    found: list[set[int]] = [set() for _ in range(1 + lexicon.label_count)]
    perspectives = defaultdict(set)
    for relation in lexicon.relations:
        if relation.kind in ("Inheritance", "Perspective_on"):
            frames = map(lexicon.frame_label, (relation.parent, relation.child))
            for parent, child in [frames, *(map(lexicon.role_label, pair) for pair in relation.roles)]:
                found[child].add(parent)
                if relation.kind == "Perspective_on":
                    perspectives[parent].add(child)
    for children in perspectives.values():
        for child in children:
            found[child] |= children - {child}
    return found
