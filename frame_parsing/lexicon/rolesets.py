"""PropBank's rolesets: the senses of a word, each with its numbered roles and its links to FrameNet."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from frame_parsing.lexicon.lexicon import BUNDLED, UNPACKING_ERRORS, pack
from modeling_frames.errors import InputError, check_version, suggest

ROLESETS_VERSION = 1
ROLESETS_NAME = "rolesets.json.gz"
# The roles that any predicate may have.
MODIFIERS = {
    "ARGM-TMP": "time",
    "ARGM-LOC": "place",
    "ARGM-MNR": "manner",
    "ARGM-CAU": "cause",
    "ARGM-PRP": "purpose",
    "ARGM-DIR": "direction",
    "ARGM-GOL": "goal",
    "ARGM-EXT": "extent",
    "ARGM-COM": "companion",
    "ARGM-MOD": "modal",
    "ARGM-NEG": "negation",
    "ARGM-ADV": "adverbial",
    "ARGM-ADJ": "adjectival",
    "ARGM-DIS": "discourse",
    "ARGM-PRD": "secondary predicate",
    "ARGM-REC": "reciprocal",
    "ARGM-LVB": "light verb",
    "ARGM-PRR": "true predicate",
    "ARGM-CXN": "construction",
}
_BETWEEN_WORDS = re.compile(r"[_\s-]+")


class NumberedRole(NamedTuple):
    label: str  # ARG0
    description: str  # buyer
    function: str  # PropBank's tag: PAG is most like an agent, PPT most like a patient
    thematic_role: str  # VerbNet's, or empty
    elements: Mapping[str, str]  # {"Commerce_buy": "Buyer"}


class Alias(NamedTuple):
    """A word or phrase of a roleset. `kind` is v (verb), n (noun), j (adjective), l (light verb) or m (idiom)."""

    lemma: str
    kind: str

    @property
    def words(self) -> list[str]:
        return _BETWEEN_WORDS.split(self.lemma)


class Roleset(NamedTuple):
    name: str  # buy.01
    definition: str
    aliases: Sequence[Alias]
    frames: Sequence[str]
    roles: Sequence[NumberedRole]

    def role(self, label: str) -> NumberedRole | None:
        return next((role for role in self.roles if role.label == label), None)


class Rolesets:
    """PropBank's inventory, unpacked at first use. Rolesets are numbered by their place in `all`."""

    def __init__(self, compressed: bytes, source: str = "in memory") -> None:
        self.compressed = compressed
        self._source = source

    @classmethod
    def of(cls, rolesets: Iterable[Roleset]) -> "Rolesets":
        return cls(pack({"version": ROLESETS_VERSION, "rolesets": list(rolesets)}))

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> "Rolesets":
        """Load the rolesets in `path`, or the bundled PropBank 3.4."""
        return _bundled_rolesets() if path is None else cls(Path(path).read_bytes(), str(path))

    def save(self, folder: Path) -> None:
        (folder / ROLESETS_NAME).write_bytes(self.compressed)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        # Without the indexes, which fill with use and would change the fingerprint that `datasets` caches by.
        return type(self), (self.compressed,)

    @cached_property
    def all(self) -> list[Roleset]:
        try:
            stored = json.loads(gzip.decompress(self.compressed))
        except UNPACKING_ERRORS as error:
            raise InputError(f"Cannot read the rolesets {self._source}: {error}") from None
        check_version(stored.get("version"), ROLESETS_VERSION, f"The file of rolesets {self._source}")
        return [
            Roleset(name, definition, [Alias(*a) for a in aliases], frames, [NumberedRole(*role) for role in roles])
            for name, definition, aliases, frames, roles in stored["rolesets"]
        ]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {roleset.name: i for i, roleset in enumerate(self.all)}

    def named(self, name: str) -> Roleset:
        if name not in self.ids:
            raise InputError(f"There is no roleset {name!r}.{suggest(name, self.ids)}")
        return self.all[self.ids[name]]

    def of_lemma(self, lemma: str) -> list[Roleset]:
        """Return the senses of a word or phrase, such as "give up", as any part of speech."""
        words = _BETWEEN_WORDS.split(lemma.strip().lower())
        ids = (i for i, alias in self.starting_with(words[0]) if alias.words == words)
        return [self.all[i] for i in dict.fromkeys(ids)]

    def starting_with(self, word: str) -> list[tuple[int, Alias]]:
        """Return (roleset number, alias) for each alias that is this word or opens with it."""
        return self._by_first_word.get(word, [])

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[int, Alias]]]:
        aliases = defaultdict(list)
        for i, roleset in enumerate(self.all):
            for alias in roleset.aliases:
                aliases[alias.words[0]].append((i, alias))
                if "-" in alias.lemma:
                    joined = alias._replace(lemma=alias.lemma.replace("-", ""))
                    aliases[joined.words[0]].append((i, joined))
        return dict(aliases)


@cache
def _bundled_rolesets() -> Rolesets:
    return Rolesets.load(BUNDLED / "parser" / ROLESETS_NAME)
