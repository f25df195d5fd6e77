"""Write docs/api.md from the signatures and docstrings of the public names, and from reference.toml beside this."""

import ast
import inspect
import re
import textwrap
import tomllib
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import framesem

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/api.md"
FOR_SCRIPTS = ("framesem.training", "framesem.parser_training", "framesem.scripts")
WIDTH = 100
SECTION = re.compile(r"^(Args|Returns|Example):\n((?:    .*\n?|\n(?=    ))+)", re.MULTILINE)


def reference() -> str:
    plan = tomllib.loads(Path(__file__).with_name("reference.toml").read_text(encoding="utf-8"))
    names = list(dict.fromkeys([*plan["names"], *framesem.__all__]))
    parts = [plan["opening"], " · ".join(f"[`{name}`](#{name.lower()})" for name in names)]
    for name in names:
        parts += entry(name, getattr(framesem, name), **plan["names"].get(name, {}))
    parts.append(plan["for_scripts"])
    for module in map(import_module, FOR_SCRIPTS):
        rows = (f"| `{name}` | {summary(getattr(module, name))} |" for name in module.__all__)
        parts.append("\n".join([f"| From `{module.__name__}` | What it is |", "|---|---|", *rows]))
    return "\n\n".join(part.strip() for part in [*parts, plan["closing"]] if part) + "\n"


def entry(name: str, defined: Any, members: str = "", example: str = "", more: str = "") -> Iterator[str]:
    node = source_of(defined)
    yield f"## {name}"
    if inspect.isclass(defined):
        if not example:
            raise SystemExit(f"The class {name} needs an example in reference.toml.")
        body = [part for own in defined.__mro__ if is_ours(own) for part in source_of(own).body]
        yield code(class_signature(node, body))
    else:
        yield code(signature(name, [with_plain_defaults(node, defined)]))
    yield from (prose(node), more, example and code(example, "python"))
    for member in members.split():
        if not (found := [part for part in body if getattr(part, "name", None) == member]):
            raise SystemExit(f"{name} has no {member} of its own.")
        # A subclass's comes first, unless these are the overloads of one method.
        versions = found if is_decorated(found[0], "overload") else found[:1]
        yield from (f"### {name}.{member}", code(signature(member, versions)), prose(versions[-1]))


def is_ours(defined: type) -> bool:
    return (ROOT / defined.__module__.partition(".")[0] / "__init__.py").exists()


def source_of(defined: Any) -> Any:
    """transformers rewrites docstrings and signatures as it imports, so they are read as they were written."""
    return ast.parse(textwrap.dedent(inspect.getsource(defined))).body[0]


def with_plain_defaults(function: Any, defined: Any) -> Any:
    """A number or a name says more than the constant that holds it."""
    for index, argument in enumerate(function.args.kwonlyargs):
        if isinstance(default := inspect.signature(defined).parameters[argument.arg].default, str | int | float):
            function.args.kw_defaults[index] = ast.Constant(default)
    return function


def is_decorated(function: Any, decorator: str) -> bool:
    return decorator in map(ast.unparse, function.decorator_list)


def class_signature(node: ast.ClassDef, body: list[Any]) -> str:
    """The arguments of its `__init__`, or else its fields."""
    constructor = [part for part in body if getattr(part, "name", None) == "__init__"][:1]
    if constructor:
        return signature(f"class {node.name}", constructor).removesuffix(" -> None")
    fields = [ast.unparse(part) for part in body if isinstance(part, ast.AnnAssign)]
    fields = [re.sub(r"field\(default=(\w+).*", r"\1", field) for field in fields if "ClassVar" not in field]
    return call(f"class {node.name}", fields or list(map(ast.unparse, node.bases)))


def signature(name: str, versions: list[Any]) -> str:
    """Of overloads and their implementation, which comes last, the types are the former's."""
    *overloads, function = versions

    def kind(annotations: list[Any]) -> str:
        kinds = (ast.unparse(found).strip("'") for found in annotations[: len(overloads) or 1])
        return " | ".join(dict.fromkeys(kinds)).replace(" | None | ", " | ")

    arguments, shown = function.args, []
    defaults = [*[None] * (len(arguments.args) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    for index, (same, default) in enumerate(zip(zip(*map(named, versions), strict=True), defaults, strict=True)):
        if index == len(arguments.args) and not arguments.vararg:
            shown.append("*")
        if same[0].annotation:
            value = f" = {ast.unparse(default)}" if default else ""
            shown.append(f"{same[0].arg}: {kind([one.annotation for one in same])}{value}")
    shown += [stars + rest.arg for stars, rest in (("*", arguments.vararg), ("**", arguments.kwarg)) if rest]
    returned = kind([version.returns for version in versions])
    if is_decorated(function, "property"):
        return f"{name}: {returned}"
    return call("@classmethod\n" * is_decorated(function, "classmethod") + name, shown, f" -> {returned}")


def named(function: Any) -> list[ast.arg]:
    return [*function.args.args, *function.args.kwonlyargs]


def call(name: str, arguments: list[str], ending: str = "") -> str:
    line = f"{name}({', '.join(arguments)}){ending}"
    return line if len(line) <= WIDTH else "".join([f"{name}(\n", *(f"    {one},\n" for one in arguments), ")", ending])


def code(source: str, language: str = "py") -> str:
    """The tests run the blocks that are marked "python" or "pycon", and leave the signatures alone."""
    return f"```{language}\n{source.strip()}\n```"


def prose(node: Any) -> str:
    def section(found: re.Match[str]) -> str:
        text = textwrap.dedent(found[2])
        if found[1] == "Example":
            return code(text, "pycon") + "\n"
        if found[1] == "Returns":
            return f"Returns: {text}"
        return re.sub(r"^(\w+):", r"- `\1`:", re.sub(r"\n +", "\n  ", text), flags=re.MULTILINE)

    return re.sub(r"\bdocs/([\w-]+\.md)", r"[\1](\1)", SECTION.sub(section, ast.get_docstring(node) or ""))


def summary(defined: Any) -> str:
    return " ".join(prose(source_of(defined)).partition("\n\n")[0].split())


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
