"""Reads a user's frames and rolesets from YAML or a spreadsheet. docs/own-frames.md describes both."""

import logging
import os
import re
from collections.abc import Iterator, Sequence

import yaml

from frame_parsing.formats.text_files import FilePath, open_input, suffix_of
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.own_lexicon import WORD_KINDS, Entry, LexiconSource, OwnRole, extend, plain_name
from frame_parsing.lexicon.rolesets import Rolesets
from framesem.tables.bad_rows import stopping_at_bad
from framesem.tables.cells import as_text, is_blank
from framesem.tables.headers import column_key
from framesem.tables.input_files import decoded
from framesem.tables.tables import table_rows
from modeling_frames.errors import InputError, located

logger = logging.getLogger(__name__)

# Where a row is, and its texts by column.
_SheetRow = tuple[str, dict[str, str]]

_SPELLINGS = {
    "frame": "frame frames framename roleset rolesets name",
    "role": "role roles rolename element elements frameelement frameelements",
    "definition": "definition definitions description meaning",
    "frame_definition": "framedefinition framedescription",
    "role_definition": "roledefinition roledescription",
    "words": "words word lexicalunits lexicalunit units triggers triggerwords lemmas aliases",
    "core": "core coretype",
    "examples": "example examples",
}
_COLUMNS = {spelling: column for column, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_IS_CORE = dict.fromkeys(["yes", "y", "true", "1", "x", "core", "coreunexpressed"], True)
_IS_CORE |= dict.fromkeys(["no", "n", "false", "0", "noncore", "peripheral", "extrathematic"], False)
_KINDS = {kind: kind for kind in WORD_KINDS} | {"verb": "v", "noun": "n", "adj": "a", "adjective": "a", "": ""}
_KIND_AT_END = re.compile(r"(?:\.([a-z]+)|\((\w+)\.?\)|)\.?$")
_LONGEST_PHRASE = 8


def read_lexicon(source: LexiconSource) -> list[Entry]:
    """Return the frames and rolesets of a file. Entries that were read before pass through."""
    if not isinstance(source, str | os.PathLike):
        return list(source or ())
    entries: dict[str, Entry] = {}
    name = ""
    for where, cells in _yaml_rows(source) if suffix_of(source) in (".yaml", ".yml") else _sheet_rows(source):
        with located(where):
            # A sheet often names a frame only in the first of its rows.
            if not (name := _name(cells.get("frame", "")) or name):
                raise InputError("This row names no frame.")
            _add_row(entries.setdefault(name.lower(), Entry(name, where)), cells, where)
    if not entries:
        raise InputError(f"{source}: There is no frame or roleset in it.")
    return list(entries.values())


def bundled_with(source: LexiconSource) -> tuple[Lexicon, Rolesets]:
    """Return the bundled FrameNet and PropBank, with the entries of a file if there is one."""
    lexicon, rolesets = extend(read_lexicon(source), Lexicon.load(), Rolesets.load())
    return lexicon, rolesets or Rolesets.load()


def _add_row(entry: Entry, cells: dict[str, str], where: str) -> None:
    listed = cells.get("role", "")
    roles = [role.partition(":") for role in _split(listed, "[;\n]" if ":" in listed else "[,;\n]")]
    # The definition in a row of one role is that role's. In any other row it is the frame's.
    defines_role = len(roles) == 1 and ":" not in listed and "role_definition" not in cells
    cells = {"role_definition" if defines_role else "frame_definition": cells.get("definition", "")} | cells
    if definition := " ".join(cells.get("frame_definition", "").split()):
        if entry.definition not in ("", definition):
            raise InputError(f"{entry.name} has a definition already. If this one is a role's, name the role.")
        entry.definition = definition
    if (core := column_key(cells.get("core", ""))) and core not in _IS_CORE:
        raise InputError(f"Expected yes or no under 'core', not {cells['core']!r}.")
    for given, _, definition in roles:
        role = _numbered(given) if entry.is_roleset else _name(given)
        if not role or role.lower() in map(str.lower, entry.roles):
            raise InputError(f"Each role of {entry.name} needs a name of its own, and {role!r} is none.")
        definition = definition or cells.get("role_definition", "")
        entry.roles[role] = OwnRole(" ".join(definition.split()), _IS_CORE.get(core))
    entry.words += map(_word, _split(cells.get("words", ""), "[,;|\n]"))
    entry.examples += ((where, example) for example in _split(cells.get("examples", ""), "\n"))


def _split(cell: str, separators: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(separators, cell) if part.strip()]


def _name(given: str) -> str:
    name = plain_name(given)
    if not re.fullmatch(r"[\w/&'-]*|[\w-]+\.\d+", name):
        raise InputError(f"{given!r} is no name. Use letters and digits, as in Late_fee or, for a roleset, waive.90.")
    return name.lower() if "." in name else name


def _numbered(given: str) -> str:
    if not (number := re.fullmatch(r"(?:arg|a|)([0-6])", column_key(given))):
        raise InputError(f"A roleset's roles are ARG0 to ARG6, not {given!r}. Put that in the role's definition.")
    return f"ARG{number[1]}"


def _word(given: str) -> tuple[str, str]:
    """Return the lemma and the part of speech of "waive.v", "waive (verb)" or "waive"."""
    lemma, ending, bracketed, *_ = _KIND_AT_END.split(plain_name(given).lower().replace("_", " "), maxsplit=1)
    if (kind := ending or bracketed or "") not in _KINDS:
        raise InputError(f"{given!r} must end in .v, .n, .a, .adv or .prep, or have no ending.")
    if re.search(r"\.[vna] ", lemma) or not 0 < len(re.findall(r"\w+", lemma)) <= _LONGEST_PHRASE:
        raise InputError(f"{given!r} is not one word or short phrase. Put commas between words.")
    return lemma.strip(), _KINDS[kind]


def _sheet_rows(path: FilePath) -> Iterator[_SheetRow]:
    def columns(names: Sequence[str]) -> dict[str, str]:
        return {name: _COLUMNS[key] for name in names if (key := column_key(name)) in _COLUMNS}

    unread: dict[str, None] = {}
    for cells, where, _ in stopping_at_bad(table_rows(path, lambda names: len(columns(names)) > 1, encoding=None)):
        found = columns(list(cells))
        if "frame" not in found.values() or len(set(found.values())) < len(found):
            names = ", ".join(cells)
            raise InputError(f"{path}: Expected one column each for frame, role, definition and words, not: {names}.")
        unread |= {name: None for name, cell in cells.items() if name not in found and not is_blank(cell)}
        with located(where):
            texts = {column: as_text(cells[name], name).strip() for name, column in found.items()}
        yield where, texts
    if unread:
        logger.warning("%s: These columns are not read: %s.", path, ", ".join(unread))


def _yaml_rows(path: FilePath) -> Iterator[_SheetRow]:
    """Yield the rows that a sheet would have. Nodes know their lines, and keep a word such as "no" as text."""

    def where(node: yaml.Node) -> str:
        return f"{path}, line {node.start_mark.line + 1}"

    def rows(column: str, collection: yaml.Node) -> Iterator[_SheetRow]:
        for name, node in _named_nodes(collection):
            if column == "frame" and name in ("frames", "rolesets"):
                yield from rows(column, node)
                continue
            is_mapping = isinstance(node, yaml.MappingNode)
            fields = [(key.value, value) for key, value in node.value] if is_mapping else [("definition", node)]
            cells, roles = {column: name}, []
            for key, value in fields:
                with located(where(value)):
                    if not (known := "name" if key == "name" else _COLUMNS.get(column_key(str(key)))):
                        raise InputError(f"Expected definition, words, roles, core or examples, not {key!r}.")
                    if known == "role" and column == "frame":
                        roles.append(value)
                    else:
                        cells[column if known == "name" else known] = _yaml_text(value)
            if not cells[column]:
                raise InputError(f"{where(node)}: This {column} has no name.")
            if column == "role":
                cells["role_definition"] = cells.pop("definition", "")
            yield where(node), cells
            for listed in roles:
                yield from rows("role", listed)

    with open_input(path) as file:
        try:
            root = yaml.compose("".join(decoded(file, None).lines()), yaml.BaseLoader)
        except yaml.YAMLError as error:
            raise InputError(f"{path}: This is not valid YAML: {' '.join(str(error).split())}") from None
    yield from rows("frame", root) if root else ()


def _named_nodes(collection: yaml.Node) -> Iterator[tuple[str, yaml.Node]]:
    """Yield each member of a mapping or a list, with its name. That is empty if the member has a field for it."""
    if isinstance(collection, yaml.SequenceNode):
        for member in collection.value:
            yield from _named_nodes(member)
    elif isinstance(collection, yaml.ScalarNode):
        if collection.value:
            yield collection.value, yaml.MappingNode("", [], collection.start_mark)
    elif any(key.value == "name" for key, _ in collection.value):
        yield "", collection
    else:
        yield from ((str(key.value), member) for key, member in collection.value)


def _yaml_text(node: yaml.Node) -> str:
    members = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not all(isinstance(member, yaml.ScalarNode) for member in members):
        raise InputError("Expected text or a list of words here. Put quotes round a text that has a colon.")
    return "\n".join(member.value for member in members)
