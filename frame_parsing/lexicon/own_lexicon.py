"""A user's own frames and rolesets, and how they join FrameNet's and PropBank's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, NamedTuple

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Alias, NumberedRole, Roleset, Rolesets
from frame_parsing.text.segmentation import plain_spelling, split_words
from modeling_frames.errors import InputError, located, suggest

# FrameNet's parts of speech, with PropBank's for each.
WORD_KINDS = {"v": "v", "n": "n", "a": "j", "adv": "", "prep": ""}
_USUAL_FUNCTIONS = {"ARG0": "PAG", "ARG1": "PPT"}
# A role that this many frames have means much the same in all of them.
_COMMON_ROLE = 30


class OwnRole(NamedTuple):
    definition: str
    is_core: bool | None  # None leaves it to the role's name


@dataclass
class Entry:
    """A frame or roleset of a user's file. `words` holds (lemma, part of speech or "")."""

    name: str
    where: str
    definition: str = ""
    roles: dict[str, OwnRole] = field(default_factory=dict)
    words: list[tuple[str, str]] = field(default_factory=list)
    examples: list[tuple[str, str]] = field(default_factory=list)  # each marked-up sentence, after where it is

    @property
    def is_roleset(self) -> bool:
        return "." in self.name

    @property
    def has_only_words(self) -> bool:
        return not (self.definition or self.roles)


# A file, or the entries that were read from one.
LexiconSource = str | PathLike[str] | Sequence[Entry] | None


def extend(entries: Sequence[Entry], lexicon: Lexicon, rolesets: Rolesets | None) -> tuple[Lexicon, Rolesets | None]:
    """Return both inventories with the entries. An entry replaces a user's earlier one of the same name."""
    if not entries:
        return lexicon, rolesets
    frames = {frame["name"].lower(): frame for frame in lexicon.stored_frames}
    senses = {roleset.name: roleset for roleset in rolesets.all} if rolesets else {}
    for entry in entries:
        with located(entry.where):
            if not entry.is_roleset:
                frames[entry.name.lower()] = _frame(entry, frames.get(entry.name.lower()), lexicon)
            elif rolesets:
                senses[entry.name] = _roleset(entry, senses.get(entry.name), lexicon)
            else:
                raise InputError(f"{entry.name} is a roleset, but this parser has no events layer.")
    has_rolesets = any(entry.is_roleset for entry in entries)
    return lexicon.with_frames(list(frames.values())), Rolesets.of(senses.values()) if has_rolesets else rolesets


def _frame(entry: Entry, known: dict[str, Any] | None, lexicon: Lexicon) -> dict[str, Any]:
    """Return an entry as the lexicon stores a frame."""
    if not entry.words and not (known and entry.has_only_words):
        raise InputError(f"{entry.name} has no words, so it would never be found. List some, as in: cancel.v, fee.n")
    units = {f"{lemma}.{kind}": _forms(lemma, kind, lexicon) for lemma, kind in _with_kinds(entry.words, lexicon)}
    # Training may have found that a word has other senses too.
    doubted = {unit[0] for unit in known["units"] if unit[2:] == [True, False]} if known else set()
    own_units = [[name, forms, True, name not in doubted] for name, forms in units.items()]
    if entry.has_only_words:
        if not known:
            raise InputError(f"{entry.name} needs a definition and roles.{suggest(entry.name, lexicon.frames)}")
        return known | {"units": [unit for unit in known["units"] if unit[0] not in units] + own_units}
    if known and not known.get("is_own"):
        raise InputError(f"FrameNet has a frame {known['name']}. Choose another name, or give only words to add to it.")
    roles = [[name, _core_type(name, role, lexicon), role.definition] for name, role in entry.roles.items()]
    return {"name": entry.name, "definition": entry.definition, "roles": roles, "units": own_units, "is_own": True}


def _roleset(entry: Entry, known: Roleset | None, lexicon: Lexicon) -> Roleset:
    words = entry.words or [(entry.name.rpartition(".")[0].replace("_", " "), "")]
    aliases = [Alias(lemma, WORD_KINDS[kind]) for lemma, kind in _with_kinds(words, lexicon) if WORD_KINDS[kind]]
    if not aliases:
        raise InputError(f"{entry.name} needs a verb, noun or adjective among its words.")
    if entry.has_only_words:
        if not known:
            raise InputError(f"{entry.name} needs a definition and roles.{suggest(entry.name, Rolesets.load().ids)}")
        return known._replace(aliases=list(dict.fromkeys([*known.aliases, *aliases])))
    if entry.name in Rolesets.load().ids:
        raise InputError(f"PropBank has a roleset {entry.name}. Choose another number, or give only words to add.")
    roles = [
        NumberedRole(label, r.definition, _USUAL_FUNCTIONS.get(label, ""), "", {}) for label, r in entry.roles.items()
    ]
    return Roleset(entry.name, entry.definition, aliases, [], roles)


def _with_kinds(words: Sequence[tuple[str, str]], lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Yield each word with its part of speech. Where it has none, take those that FrameNet and PropBank list."""
    for lemma, kind in words:
        aliases = {alias.kind for _, alias in Rolesets.load().starting_with(lemma) if alias.lemma == lemma}
        listed = [one for one, alias in WORD_KINDS.items() if alias in aliases or lexicon.units_named(f"{lemma}.{one}")]
        yield from ((lemma, one) for one in ([kind] if kind else listed or ["v", "n"]))


def _core_type(name: str, role: OwnRole, lexicon: Lexicon) -> str:
    """Return a role's core type. One that is named like Time or Manner is not core, unless its user says so."""
    if role.is_core is not None:
        return "Core" if role.is_core else "Peripheral"
    types = Counter(known.core_type for known in lexicon.roles if known.name.lower() == name.lower())
    return types.most_common(1)[0][0] if types.total() >= _COMMON_ROLE else "Core"


def _forms(lemma: str, kind: str, lexicon: Lexicon) -> list[list[str]]:
    """Return the spellings of each word of a unit. A verb's first word inflects, and a noun's last."""
    forms = [[word] for word in spelled_words(lemma)]
    if kind in ("v", "n"):
        place = 0 if kind == "v" else -1
        word = forms[place][0]
        spellings = regular_inflections(word, kind) | {word}
        # "Overpaid" follows from FrameNet's "paid". A false match gives a spelling that no text has.
        for start in range(max(len(word) - 2, 1)):
            for unit in lexicon.units_named(f"{word[start:]}.{kind}"):
                spellings |= {word[:start] + form for form in lexicon.units[unit].forms[0]}
        forms[place] = sorted(spellings)
    return forms


def plain_name(typed: str) -> str:
    """Return a name as the lexicon has it: "Late_fee" for "Late fee"."""
    return "_".join(unicodedata.normalize("NFKC", typed).split())


def spelled_words(phrase: str) -> list[str]:
    """Split a phrase into words, as the parser splits and spells those of a text."""
    return [plain_spelling(phrase[start:end]) for start, end in split_words(phrase)]


def regular_inflections(lemma: str, kind: str) -> set[str]:
    """Return the plural of a noun ("n"), or else the forms that a regular verb might have."""
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", lemma)
    plural = stem + ("es" if re.search(r"(?:[sxz]|[cs]h)$", stem) else "s")
    if kind == "n":
        return {plural}
    stems = {lemma.removesuffix("e")}
    if re.search(r"[^aeiou][aeiou][bdglmnprt]$", lemma):
        stems.add(lemma + lemma[-1])
    return {plural, stem.removesuffix("e") + "ed"} | {stem + ending for stem in stems for ending in ("ed", "ing")}
