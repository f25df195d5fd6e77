"""Look up a frame, a role, a roleset or a word in the bundled FrameNet and PropBank."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from frame_parsing.lexicon.lexicon import Lexicon, Role
from frame_parsing.lexicon.own_lexicon import LexiconSource
from frame_parsing.lexicon.relatives import perspectives_and_heirs
from frame_parsing.lexicon.rolesets import MODIFIERS, Roleset, Rolesets
from framesem.meanings.display import draw_meanings
from framesem.meanings.lexicon_files import bundled_with
from modeling_frames.errors import InputError, suggest

# FrameNet lists its words' inflections. For the words that only PropBank has, these undo the regular ones.
_ENDINGS = [(r"i(es|ed)$", "y"), (r"(s|ed|ing)$", ""), (r"(ed|ing)$", "e"), (r"es$", ""), (r"(.)\1(ed|ing)$", r"\1")]
_PROPBANK_LABELS = {
    "ARG0": "Most often the doer or the cause. Each roleset describes its own: look up one, such as buy.01.",
    "ARG1": "Most often what is affected. Each roleset describes its own: look up one, such as buy.01.",
    **{f"ARG{n}": "Its meaning differs by roleset: look up one, such as buy.01." for n in range(2, 7)},
    **{label: f"A modifier that any event may have: {name}." for label, name in MODIFIERS.items()},
}


@dataclass(frozen=True)
class Meanings:
    """What `lookup` found. It prints for people. docs/who-did-what.md lists the keys of the entries."""

    name: str
    frames: list[dict[str, Any]]
    rolesets: list[dict[str, Any]]
    roles: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        return draw_meanings(self.to_dict())


def lookup(name: str, *, lexicon: LexiconSource = None) -> Meanings:
    """Return what a frame, roleset or role means, or which frames and rolesets a word has.

    `name` is as in "Choosing", "buy.01", "Cognizer", "Choosing.Cognizer", "ARGM-TMP", "gave up" or "buy.v". The result
    prints for people, and has the lists `frames`, `rolesets` and `roles`, which docs/who-did-what.md describes.
    `lexicon` is a file of your own frames, to search too.

    Example:
        >>> from framesem import lookup
        >>> lookup("Choosing.Cognizer").roles[0]["definition"]
        'The Cognizer chooses the Chosen out of the Possibilities.'
    """
    return _meanings(" ".join(name.split()), *bundled_with(lexicon))


def _meanings(name: str, lexicon: Lexicon, rolesets: Rolesets) -> Meanings:
    # Capitals tell the frame Killing from the word "killing".
    attempts = (
        _named(name, lexicon, rolesets, ignoring_case=False),
        _of_word(name, lexicon, rolesets),
        _named(name, lexicon, rolesets, ignoring_case=True),
    )
    for found in attempts:
        if found.frames or found.rolesets or found.roles:
            return found
    known = [*lexicon.frames, *(role.name for role in lexicon.roles)]
    known += rolesets.ids if "." in name else (alias.lemma for roleset in rolesets.all for alias in roleset.aliases)
    if (frame := lexicon.frame_ids.get(name.partition(".")[0])) is not None:
        known = [_full_name(lexicon.roles[role], lexicon) for role in lexicon.roles_of_frame[frame]]
    raise InputError(f"FrameNet and PropBank have no frame, role, roleset or word {name!r}.{suggest(name, known)}")


def _named(name: str, lexicon: Lexicon, rolesets: Rolesets, *, ignoring_case: bool) -> Meanings:
    def is_it(known: str) -> bool:
        return known.lower() == name.lower().replace(" ", "_") if ignoring_case else known == name

    labels = [label for label in _PROPBANK_LABELS if is_it(label)]
    return Meanings(
        name,
        [_frame_entry(number, lexicon) for number, frame in enumerate(lexicon.frames) if is_it(frame)],
        [_roleset_entry(roleset) for roleset in rolesets.all if is_it(roleset.name)],
        [
            {"frame": lexicon.frames[role.frame], **_role_entry(role)}
            for role in lexicon.roles
            if is_it(role.name) or is_it(_full_name(role, lexicon))
        ]
        + [
            {"frame": None, "role": label, "core_type": None, "definition": _PROPBANK_LABELS[label]} for label in labels
        ],
    )


def _of_word(name: str, lexicon: Lexicon, rolesets: Rolesets) -> Meanings:
    word, _, kind = name.lower().rpartition(".")
    if kind not in {unit.part_of_speech for unit in lexicon.units} or not word:
        word, kind = name.lower(), ""
    words = word.replace("_", " ").split()
    numbers = [*lexicon.units_named(name), *lexicon.spellings.get(tuple(words), ())]
    units = [unit for unit in map(lexicon.units.__getitem__, numbers) if kind in ("", unit.part_of_speech)]
    senses = {
        roleset.name: roleset
        for lemma in (_lemmas(words, lexicon, rolesets) if words else ())
        for roleset in rolesets.of_lemma(lemma)
        if not kind or any(alias.kind == kind.replace("a", "j") for alias in roleset.aliases)
    }
    frames = [_frame_entry(frame, lexicon) for frame in dict.fromkeys(unit.frame for unit in units)]
    return Meanings(name, frames, list(map(_roleset_entry, senses.values())), [])


def _lemmas(words: list[str], lexicon: Lexicon, rolesets: Rolesets) -> Iterator[str]:
    """Yield the phrase as it is, and then with each lemma of its first word."""
    first, *rest = words
    listed = [lexicon.units[unit].name.rpartition(".")[0] for unit in lexicon.spellings.get((first,), ())]
    regular = [] if listed or rolesets.of_lemma(first) else [re.sub(*ending, first) for ending in _ENDINGS]
    for lemma in dict.fromkeys([first, *listed, *regular]):
        yield " ".join([lemma, *rest])


def _full_name(role: Role, lexicon: Lexicon) -> str:
    return f"{lexicon.frames[role.frame]}.{role.name}"


def _frame_entry(frame: int, lexicon: Lexicon) -> dict[str, Any]:
    roles = [lexicon.roles[role] for role in lexicon.roles_of_frame[frame]]
    return {
        "frame": lexicon.frames[frame],
        "definition": _tidied(lexicon.definitions[frame]),
        "roles": [_role_entry(role) for role in sorted(roles, key=lambda role: not role.core_type.startswith("Core"))],
        "lexical_units": [unit.name for unit in lexicon.units if unit.frame == frame],
        "related": perspectives_and_heirs(lexicon.frames[frame], lexicon),
    }


def _role_entry(role: Role) -> dict[str, Any]:
    return {"role": role.name, "core_type": role.core_type, "definition": _tidied(role.definition)}


def _tidied(definition: str) -> str:
    """Remove stray spaces, and a last sentence that announces examples, which the lexicon lacks."""
    return re.sub(r":$", ".", re.sub(r"(?<=\.) [A-Z][^.]*:$| (?=[.,](\s|$))", "", definition))


def _roleset_entry(roleset: Roleset) -> dict[str, Any]:
    return {
        "roleset": roleset.name,
        "definition": roleset.definition,
        "roles": [{"label": r.label, "name": r.description, "elements": dict(r.elements)} for r in roleset.roles],
        "lemmas": list(dict.fromkeys(alias.lemma for alias in roleset.aliases)),
        "frames": list(roleset.frames),
    }
