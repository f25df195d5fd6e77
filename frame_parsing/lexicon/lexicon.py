"""FrameNet's frames, roles, lexical units and relations, from one small compiled file."""

import gzip
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from modeling_frames.errors import InputError, check_version, suggest

# Version 2 may hold a user's own frames and words.
LEXICON_VERSION = 2
LEXICON_NAME = "lexicon.json.gz"
BUNDLED = Path(__file__).parents[1] / "bundled"
# The most words that may part a verb from the rest of its unit, as in "gave the old car up".
_LONGEST_GAP = 3
_FRAMES_OF_PEOPLE = ("People", "Kinship", "Personal_relationship", "Medical_professionals", "Member_of_military")
UNPACKING_ERRORS = OSError, EOFError, zlib.error, json.JSONDecodeError


class Role(NamedTuple):
    frame: int
    name: str
    core_type: str
    definition: str


class LexicalUnit(NamedTuple):
    """A word or phrase in one sense. `forms` holds the inflections of each of its words, in lower case.

    A user's own is a target wherever it has this part of speech. If it `is_certain`, it has no other sense there.
    """

    frame: int
    name: str
    forms: list[list[str]]
    is_own: bool = False
    is_certain: bool = False

    @property
    def part_of_speech(self) -> str:
        return self.name.rpartition(".")[2]


class Relation(NamedTuple):
    """A link between two frames. `roles` pairs each role of the parent with the child's role that it is bound to."""

    kind: str
    parent: int
    child: int
    roles: list[tuple[int, int]]


class Lexicon:
    """FrameNet's inventory. Frames, roles and units are numbered by their place in `frames`, `roles` and `units`.

    A *label* is a frame or a role: the frames come first, then the roles. `definitions` has one text for each label.
    A user's own frames, and their roles, come after FrameNet's.
    """

    def __init__(self, stored: dict[str, Any]) -> None:
        check_version(stored.get("version"), LEXICON_VERSION, "The lexicon")
        self._stored = stored
        self.frames: list[str] = [frame["name"] for frame in stored["frames"]]
        self.roles = [Role(i, *role) for i, frame in enumerate(stored["frames"]) for role in frame["roles"]]
        self.units = [LexicalUnit(i, *unit) for i, frame in enumerate(stored["frames"]) for unit in frame["units"]]
        self.frame_ids = {name: i for i, name in enumerate(self.frames)}
        self.role_ids = {(role.frame, role.name): i for i, role in enumerate(self.roles)}
        self.own_frames: list[str] = [frame["name"] for frame in stored["frames"] if frame.get("is_own")]
        self._framenet_frames = len(self.frames) - len(self.own_frames)
        self._framenet_roles = sum(role.frame < self._framenet_frames for role in self.roles)

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> "Lexicon":
        """Load the lexicon in `path`, or the bundled FrameNet 1.7."""
        if path is None:
            return _bundled_lexicon()
        try:
            return _unpacked(Path(path).read_bytes())
        except UNPACKING_ERRORS as error:
            raise InputError(f"Cannot read the lexicon {path}: {error}") from None

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_bytes(self.compressed)

    @cached_property
    def compressed(self) -> bytes:
        return pack(self._stored)

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        # Without the indexes, which fill with use and would change the fingerprint that `datasets` caches by.
        return type(self), (self._stored,)

    def __deepcopy__(self, _: object) -> "Lexicon":
        return self  # It never changes.

    @property
    def stored_frames(self) -> list[dict[str, Any]]:
        return self._stored["frames"]

    def with_frames(self, frames: list[dict[str, Any]]) -> "Lexicon":
        """Return a lexicon of these frames, in their stored form, with the relations among them."""
        names = {frame["name"] for frame in frames}
        relations = [relation for relation in self._stored["relations"] if names.issuperset(relation[1:3])]
        return Lexicon({"version": LEXICON_VERSION, "frames": frames, "relations": relations})

    @property
    def own_rows(self) -> list[int]:
        """The places in `definitions` of a user's own frames and their roles."""
        first_role = len(self.frames) + self._framenet_roles
        return [*range(self._framenet_frames, len(self.frames)), *range(first_role, self.label_count)]

    def frame_label(self, frame: int) -> int:
        """Return a frame's id in a task model. Ids count from 1, and own frames leave FrameNet's ids as they are."""
        return 1 + frame + (self._framenet_roles if frame >= self._framenet_frames else 0)

    def role_label(self, role: int) -> int:
        """Return a role's id in a task model."""
        return 1 + role + (len(self.frames) if role >= self._framenet_roles else self._framenet_frames)

    @property
    def label_count(self) -> int:
        return len(self.frames) + len(self.roles)

    @property
    def definitions(self) -> list[str]:
        """The definition of each label. Where FrameNet has none, the name stands in."""
        frames = [frame["definition"] or frame["name"] for frame in self._stored["frames"]]
        return frames + [role.definition or role.name.replace("_", " ") for role in self.roles]

    @cached_property
    def relations(self) -> list[Relation]:
        relations = []
        for kind, parent_name, child_name, pairs in self._stored["relations"]:
            parent, child = self.frame_ids[parent_name], self.frame_ids[child_name]
            roles = [(self.role_ids[parent, above], self.role_ids[child, below]) for above, below in pairs]
            relations.append(Relation(kind, parent, child, roles))
        return relations

    @cached_property
    def roles_of_frame(self) -> list[list[int]]:
        roles: list[list[int]] = [[] for _ in self.frames]
        for i, role in enumerate(self.roles):
            roles[role.frame].append(i)
        return roles

    @cached_property
    def person_nouns(self) -> frozenset[str]:
        """The nouns that name a person, such as "sister" and "nurse"."""
        frames = {i for i, name in enumerate(self.frames) if name.startswith(_FRAMES_OF_PEOPLE)}
        return frozenset(unit.name[:-2] for unit in self.units if unit.frame in frames and unit.name.endswith(".n"))

    def is_own(self, frame: int, unit: str) -> bool:
        """Whether a user listed this frame, or this word for it."""
        listed = (self.units[i] for i in self.units_named(unit))
        return frame >= self._framenet_frames or any(one.is_own and one.frame == frame for one in listed)

    def core_roles(self, frame: int) -> list[int]:
        """Return a frame's core roles, the doer's most often first.

        A user lists them so. FrameNet does not, but its definition tends to name them in that order.
        """
        stored = self.stored_frames[frame]
        prose = "" if stored.get("is_own") else stored["definition"]
        core = [role for role in self.roles_of_frame[frame] if self.roles[role].core_type.startswith("Core")]
        return sorted(core, key=lambda role: len(prose.partition(self.roles[role].name)[0]))

    def frame_id(self, name: str) -> int:
        if name not in self.frame_ids:
            raise InputError(f"There is no frame {name!r}.{suggest(name, self.frames)}")
        return self.frame_ids[name]

    def role_id(self, frame: int, name: str) -> int:
        if (frame, name) not in self.role_ids:
            known = [self.roles[i].name for i in self.roles_of_frame[frame]]
            raise InputError(f"The frame {self.frames[frame]} has no role {name!r}.{suggest(name, known)}")
        return self.role_ids[frame, name]

    def units_named(self, name: str) -> list[int]:
        """Return a unit for each frame that a name such as "give up.v" can evoke."""
        return self._units_by_name.get(name.lower(), [])

    def find_phrases(self, forms: Sequence[str]) -> Iterator[tuple[int, ...]]:
        """Yield the positions in `forms` of every unit of several words, whole or split after its verb."""
        phrases = self._phrases_by_first_word
        for first, form in enumerate(forms):
            if form in phrases:
                for gap, following in enumerate(forms[first + 1 : first + 2 + _LONGEST_GAP]):
                    start = first + 1 + gap
                    for rest, may_split in phrases[form].get(following, {}).items():
                        if (may_split or not gap) and tuple(forms[start : start + len(rest)]) == rest:
                            yield (first, *range(start, start + len(rest)))

    @cached_property
    def _units_by_name(self) -> dict[str, list[int]]:
        units = defaultdict(list)
        for i, unit in enumerate(self.units):
            units[unit.name.lower()].append(i)
        return dict(units)

    @cached_property
    def spellings(self) -> dict[tuple[str, ...], list[int]]:
        """For each inflected word or phrase in lower case, the units that it can be."""
        units = defaultdict(list)
        for i, unit in enumerate(self.units):
            for spelling in product(*unit.forms):
                units[spelling].append(i)
        return dict(units)

    @cached_property
    def _phrases_by_first_word(self) -> dict[str, dict[str, dict[tuple[str, ...], bool]]]:
        phrases: dict[str, dict[str, dict[tuple[str, ...], bool]]] = {}
        for spelling, units in self.spellings.items():
            if len(spelling) > 1:
                is_verb = any(self.units[i].part_of_speech == "v" for i in units)
                phrases.setdefault(spelling[0], {}).setdefault(spelling[1], {})[spelling[1:]] = is_verb
        return phrases


def pack(stored: object) -> bytes:
    """Return gzipped JSON whose bytes depend on the content alone."""
    return gzip.compress(json.dumps(stored, separators=(",", ":")).encode(), mtime=0)


@lru_cache(2)
def _unpacked(compressed: bytes) -> Lexicon:
    """Read a lexicon's bytes. Cached, since most saved models carry the same file and it is slow to read."""
    lexicon = Lexicon(json.loads(gzip.decompress(compressed)))
    lexicon.compressed = compressed
    return lexicon


@cache
def _bundled_lexicon() -> Lexicon:
    return Lexicon.load(BUNDLED / LEXICON_NAME)
