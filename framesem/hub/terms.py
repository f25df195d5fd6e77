"""The terms of what is bundled, from model_cards/terms.toml, as a card, a LICENSE and a NOTICE state them."""

import textwrap
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from framesem.models.bundled import CARDS

_TABLES = tomllib.loads((CARDS / "terms.toml").read_text(encoding="utf-8"))
PARTS, SOURCES, LICENSES = _TABLES["parts"], _TABLES["sources"], _TABLES["licenses"]
_BUNDLED_PARTS = [name for name, part in PARTS.items() if not part.get("withdrawn")]
_SEVERAL = "The parts are under different terms. NOTICE has the credits, and each licence's text or address."
_CODE = "The code: Apache-2.0."


@dataclass(frozen=True)
class Terms:
    """The terms of one model. `origin` is the bundled model that it is, or that it derives from."""

    license: str
    origin: str | None
    is_bundled: bool = False

    @property
    def parts(self) -> list[str]:
        held = [name for name, part in PARTS.items() if part.get("in_every_model") and name != self.origin]
        return [self.origin, *held] if self.origin else held

    def statements(self) -> list[str]:
        if self.is_bundled:
            return [*map(statement, self.parts), _CODE]
        own = "The model's weights: " + (f"{self.license}, subject to " if self.license != "other" else "")
        own += "the terms of their base model and of their training data."
        own += f" They derive from framesem's {self.origin}, and keep its terms." if self.origin else ""
        return [own, *map(statement, self.parts), _CODE]

    def card_data(self) -> dict[str, str]:
        if self.license != "other" or not self.origin:
            return {"license": self.license}
        return {"license": "other", "license_name": f"{self.origin}-terms", "license_link": "LICENSE"}

    def files(self) -> dict[str, str]:
        further = f"Any further training of {self.origin} changed it again, up to {date.today()}."
        heading = ["A model made with framesem.", *[further] * bool(self.origin and not self.is_bundled)]
        return {"LICENSE": _license(self.statements()), "NOTICE": _notice(heading, self.parts)}


def package_files(model: str | None = None) -> dict[str, str]:
    """Return the LICENSE and NOTICE of framesem itself, or of a copy that holds only this one of the task models."""
    heading = ["framesem\nCopyright 2026 The framesem authors"]
    parts = _BUNDLED_PARTS if model is None else Terms("other", model if model in PARTS else None).parts
    return {"LICENSE": _license([*map(statement, parts), _CODE]), "NOTICE": _notice(heading, parts)}


def package_expression() -> str:
    """Return the SPDX expression for the package's metadata."""
    return " AND ".join(_once(["Apache-2.0", *(name for part in _BUNDLED_PARTS for name in PARTS[part]["licenses"])]))


def hub_license(part: str) -> str:
    """Return the Hub's id for a part's terms."""
    first, *others = PARTS[part]["licenses"]
    return "other" if others or first.startswith("LicenseRef") else first.lower()


def binds(part: str) -> bool:
    """Return whether a model that derives from this one must be under the same terms."""
    return any("binds" in LICENSES[name] for name in PARTS[part]["licenses"])


def is_non_commercial(part: str) -> bool:
    return any("only_for" in LICENSES[name] for name in PARTS[part]["licenses"])


def in_brief(part: str) -> str:
    """Return a part's terms in a few words, such as "CC BY-SA 4.0"."""
    licenses = [LICENSES[name] for name in PARTS[part]["licenses"]]
    names = ", ".join(entry["name"] for entry in licenses)
    return next((f"for {entry['only_for']} only ({names})" for entry in licenses if "only_for" in entry), names)


def statement(part: str) -> str:
    return f"framesem's {part} ({PARTS[part]['what']}): {in_brief(part)}."


def _license(statements: list[str]) -> str:
    return _paragraphs([_SEVERAL, *statements]) + "\n" + (CARDS / "Apache-2.0.txt").read_text(encoding="utf-8")


def _notice(heading: list[str], parts: list[str]) -> str:
    sources = [SOURCES[name] for name in _once(source for part in parts for source in PARTS[part]["sources"])]
    named = [*(name for part in parts for name in PARTS[part]["licenses"]), *(entry["license"] for entry in sources)]
    credits = (f"{entry['name']} ({entry['license']})\n{entry['by']}" for entry in sources)
    texts = (f"{name}\n{LICENSES[name]['text']}" for name in _once(named))
    return _paragraphs([*heading, "PARTS", *map(_account, parts), _CODE, "SOURCES", *credits, "LICENCES", *texts])


def _account(part: str) -> str:
    sources = [SOURCES[name] for name in PARTS[part]["sources"]]
    lines = [statement(part), f"It is made from: {', '.join(source['name'] for source in sources)}."]
    lines += [
        f"NOTICE OF CHANGE: this is not {source['name']}. The framesem authors changed that data into trained weights "
        f"on {PARTS[part]['changed']}."
        for source in sources
        if LICENSES[source["license"]].get("marks_changes")
    ]
    return "\n".join(lines)


def _paragraphs(paragraphs: Iterable[str]) -> str:
    """Wrap the paragraphs, and indent all but the first line of each."""

    def wrapped(line: str, indent: str) -> str:
        return textwrap.fill(indent + line, 110, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)

    lines = (enumerate(paragraph.splitlines()) for paragraph in paragraphs)
    return "\n".join("".join(wrapped(line, "  " * bool(n)) + "\n" for n, line in numbered) for numbered in lines)


def _once(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
