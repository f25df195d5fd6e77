"""Fill in the templates of the synthetic cases. templates/slots.yaml explains their syntax."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import yaml

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLOT = re.compile(r"\{(?:(\d+)-(\d+)|([a-z_]+)(\d?))\}")
_FACTUAL_GENRES = ("news", "wikipedia", "web", "business", "science", "technical")
# The slots that are filled from open text, and what finds their values there.
_MINED = {
    "surname": r"\b[A-Z][a-z]+ ([A-Z][a-z]{3,9})(?=,| said)",
    "noun": r"\b(?:the|a) ([a-z]{4,12}) (?:of|for|is|was)\b",
    "phrase": r"\b(?:of|for|with|including) (?!the|these|those|their|its|his|her)([a-z]{4,} [a-z]{3,}[^su\W]s)[.,]",
    "verb_phrase": r"\b(?:must|should|will|to) ((?!be |have )[a-z]+(?<!ing) (?:the|a|your) [a-z]+(?: [a-z]+){0,3})\.$",
    "aside": r"(, (?:which|after|because|making|including|while|despite|and) [^,.\"“”]{12,70})\.$",
}


@cache
def templates(name: str) -> Any:
    return yaml.safe_load((Path(__file__).parent / "templates" / f"{name}.yaml").read_bytes())


class Grammar:
    """Fills templates at random. `plain` is open text by genre; `facts` are its sentences that state something."""

    def __init__(self, plain: Mapping[str, Sequence[str]], random: Random) -> None:
        self.random = random
        self.facts = [
            one for genre in _FACTUAL_GENRES for one in plain[genre] if re.fullmatch(r"[A-Z].{30,250}\.", one)
        ]
        text = "\n".join(self.facts)
        self._mined = {slot: sorted(set(re.findall(pattern, text, re.MULTILINE))) for slot, pattern in _MINED.items()}
        self._mined["sentence"] = list(plain["dialogue"])
        self._mined["question"] = [one for one in plain["questions"] if re.fullmatch(r"[^.]*\?", one)]

    def fill(self, template: str | list[str], bound: dict[str, str] | None = None) -> str:
        """Fill a template, or one of a list. A slot takes its value from `bound`, where new values are added."""
        bound = {} if bound is None else bound
        text, choices = template if isinstance(template, str) else self.random.choice(template), 1
        while choices:
            text, choices = _CHOICE.subn(lambda found: self.random.choice(found[1].split("|")), text)
        return _SLOT.sub(lambda slot: self._value(slot, bound), text)

    def fill_other(self, template: str | list[str], taken: Sequence[str]) -> str:
        """Fill a template with a value that is not `taken`, if a few tries find one."""
        values = (self.fill(template) for _ in range(20))
        return next((value for value in values if value not in taken), None) or self.fill(template)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _value(self, slot: re.Match[str], bound: dict[str, str]) -> str:
        low, high, kind, number = slot.groups()
        if low:
            return str(self.random.randint(int(low), int(high)))
        if kind + number not in bound and kind in self._mined:
            bound[kind + number] = self.random.choice(self._mined[kind])
        elif kind + number not in bound:
            bound[kind + number] = self.fill_other(templates("slots")[kind], list(bound.values()))
        return bound[kind + number]
