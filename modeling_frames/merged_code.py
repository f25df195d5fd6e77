"""Join the modules that a saved model carries into a few files, one for each subject, so that a person can read them.

A module's code is copied as it is, under a heading with its path. Only its imports move, to the top of the file.
So the modules of one subject must not share a global name, and two subjects must not import each other.
A saved model does not carry this module: its files are joined already.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from textwrap import fill, indent

from modeling_frames.remote_code import source_closure

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("frame_parsing", "modeling_fmsr", "modeling_frames", "modeling_ssmrc", "processors")
# Each file's docstring, and the modules or folders that go into it. Any other module is saved under its own name.
SUBJECTS = {
    "annotations": ("What a parse holds, and its stored form.", "records annotation/"),
    "framenet_and_propbank": ("The frames, roles, rolesets and lemmas that the parser knows.", "lexicon/"),
    "words_and_sentences": ("Split text into words and sentences.", "excerpts limits segmentation spacing"),
    "number_reading": ("Read quantities, and compare them by value.", "number_words quantities quantity_units"),
    "document_reading": ("Read plain text, Markdown, HTML and JSON as blocks of sentences.", "text/"),
    "parser_layers": ("The parser's neural network and its inputs.", "network/"),
    "parser_frames_and_syntax": ("Decode the network's scores into frames and syntax.", "decoding/"),
    "parser_event_rules": ("Decode the network's scores into events.", "events/"),
    "parser_entity_rules": ("Find the mentions of each entity.", "entities/"),
    "parser_files": ("Find, read and write a parser's files.", "parser_migration parser_storage"),
    "shared_layers": ("Layers and encoder helpers that all models use.", "backbones bilstm"),
    "loading_and_saving": (
        "Download, check, read and write a model's files, and load the code of a trusted encoder.",
        "digests encoder_code hub_files pretrained remote_code",
    ),
    "shared_features": (
        "Annotate and tokenize texts, turn frames into ids, and pad the features.",
        "annotation_cache padding structure_features tokenizing",
    ),
    "role_alignment": ("Describe the role of each word of a text.", "relatives text_roles"),
    "word_comparison": ("Compare the words of two texts.", "unknown_tokens word_flags"),
    "fmsr_extensions": ("FMSR's layers that are not in the paper.", "both_orders event_comparison role_comparison"),
    "fmsr_explanations": ("Explain a match.", "differences_fmsr explanation_fmsr opposites"),
    "passage_selection": (
        "Label a passage's words, and keep as many of them as fit with the question.",
        "evidence passage_fitting prompts term_index word_labels",
    ),
    "ssmrc_event_score": ("Score an option by the passage's events.", "event_matches events_ssmrc pronouns"),
}
# A config or an optional import names these, or only one kind of model runs them.
_KEPT_APART = ("parser_config",)
_ENTRIES = ("hub_parser", "modeling_fmsr", "modeling_ssmrc", "processing_frames")
_OPTIONAL = ("drawing_html", "drawing_text", "pair_features", "reading_features")
_RELATIVE_IMPORT = re.compile(r"^( *from \.)(\w+)(?= import)", re.MULTILINE)


@dataclass(frozen=True)
class _Module:
    path: Path
    source: str
    tree: ast.Module

    @property
    def imports(self) -> list[ast.Import | ast.ImportFrom]:
        return [node for node in self.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]

    @property
    def needs(self) -> set[str]:
        """The modules of ours that must have run before this one."""
        return {str(node.module) for node in self.imports if isinstance(node, ast.ImportFrom) and node.level}

    def section(self) -> str:
        """Return a heading, the docstring as a comment, and the code without its imports."""
        docstring, lines = ast.get_docstring(self.tree), dict(enumerate(self.source.splitlines(keepends=True), 1))
        for node in [*self.tree.body[: docstring is not None], *self.imports]:
            for number in range(node.lineno, (node.end_lineno or 0) + 1):
                del lines[number]
        heading = f"{'=' * 118}\n{self.path.relative_to(_ROOT).as_posix()}\n\n{docstring or ''}\n{'=' * 118}"
        return indent(heading, "# ", lambda _: True).replace("# \n", "#\n") + "\n\n" + "".join(lines.values()).strip()


def module_paths() -> dict[str, Path]:
    """Map the name of each module that may be saved to its file."""
    return {path.stem: path for package in _PACKAGES for path in (_ROOT / package).rglob("[!_]*.py")}


def files_needed(starts: Iterable[Path], optional: frozenset[str]) -> dict[str, str]:
    """Return the source of these modules and of all the files that they import, by file name."""
    sources, names = _all_files(optional), [start.name for start in starts]
    for name in names:
        names += {f"{module}.py" for _, module in _RELATIVE_IMPORT.findall(sources[name])}.difference(names)
    return {name: sources[name] for name in names}


@cache
def _all_files(optional: frozenset[str]) -> dict[str, str]:
    """Return every file that some saved model may carry, by name. Of optional imports, only `optional` are ours.

    A model and its processor are saved by separate calls, so a file's content must not depend on who asks for it.
    """
    paths = module_paths()
    sources = source_closure(*(paths[name] for name in (*_ENTRIES, *_OPTIONAL)), optional=optional)
    modules = {name[:-3]: _Module(paths[name[:-3]], source, ast.parse(source)) for name, source in sources.items()}
    homes, members = {name: _subject(paths[name]) for name in modules}, defaultdict(list)
    for name in TopologicalSorter({name: sorted(modules[name].needs) for name in sorted(modules)}).static_order():
        members[homes[name]].append(modules[name])
    return {f"{home}.py": _joined(home, found, homes) for home, found in members.items()}


def _subject(path: Path) -> str:
    """Return the name of the file that a module is saved in."""
    for key in (path.stem, f"{path.parent.name}/") if path.stem not in _KEPT_APART else ():
        for subject, (_, members) in SUBJECTS.items():
            if key in members.split():
                return subject
    return path.stem


def _joined(home: str, members: list[_Module], homes: dict[str, str]) -> str:
    source = members[0].source
    if home in SUBJECTS:
        opening = f'"""{SUBJECTS[home][0]}"""\n\n{_imports(home, members, homes)}'
        source = "\n\n\n".join([opening, *(module.section() for module in members)]) + "\n"
    return _RELATIVE_IMPORT.sub(lambda found: found[1] + homes.get(found[2], found[2]), source)


def _imports(home: str, members: list[_Module], homes: dict[str, str]) -> str:
    """Return the modules' imports, each once, without those of one another."""
    plain: set[str] = set()
    named: dict[str, set[str]] = defaultdict(set)
    for node in (node for module in members for node in module.imports):
        if isinstance(node, ast.Import):
            plain.add(ast.unparse(node))
        elif (origin := f".{homes[str(node.module)]}" if node.level else str(node.module)) != f".{home}":
            named[origin].update(map(ast.unparse, node.names))
    lines = [f"from __future__ import {name}" for name in named.pop("__future__", ())] + sorted(plain)
    for origin in sorted(named, key=lambda origin: (origin.startswith("."), origin)):
        listed = ", ".join(sorted(named[origin]))
        if len(origin + listed) > 100:
            listed = f"(\n{indent(fill(listed, 116), '    ')},\n)"
        lines.append(f"from {origin} import {listed}")
    return "\n".join(lines)
