"""A training case: a source, and an answer whose pieces are labelled."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from framesem.checking.labels import LABELS
from framesem.checking.sources import Source, read_source

# A piece has a set of labels, since a data set may not say which of them is right.
SUPPORTED, CONTRADICTED, NOT_FOUND, NO_CLAIM = (frozenset({label}) for label in LABELS)
UNSUPPORTED = CONTRADICTED | NOT_FOUND


class Piece(NamedTuple):
    """Some words of an answer. If it is not `exact`, the labels hold for it as a whole and not for each word."""

    text: str
    labels: frozenset[str] = SUPPORTED
    exact: bool = True


Claim = list[Piece]


@dataclass(frozen=True)
class Case:
    """The answer is the `claims`, one after another."""

    passages: list[str]
    claims: list[Claim]
    question: str = ""

    @property
    def source(self) -> Source:
        return read_source(self.passages if len(self.passages) > 1 else self.passages[0])


def marked_claim(text: str, labels: frozenset[str]) -> Claim:
    """Split a claim so that its words in [[double brackets]] have the `labels`, and the others are supported."""
    parts = re.split(r"\[\[|\]\]", text)
    return [Piece(part, labels if index % 2 else SUPPORTED) for index, part in enumerate(parts) if part]


def capitalized(text: str) -> str:
    return re.sub(r"^(\W*)([a-z])", lambda found: found[1] + found[2].upper(), text)


def uncapitalized(text: str) -> str:
    """Lower the first letter, unless the first word may be a name."""
    return re.sub(r"^(The|A|An|It|Its|There|This|These|You|Your|They|He|She|In|Some)\b", lambda f: f[0].lower(), text)
