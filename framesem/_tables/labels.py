"""What the labels in a data file mean: classes, scores, or no label. docs/data-files.md gives the rules."""

import logging
import math
import re
import reprlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self

from framesem._tables.examples import Example
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

# What all spellings of a label share: 1.0 for "1" and "1.0", "not_equal" for "Not equal" and "NOT_EQUAL".
_Key = float | str

# The last is "-" as csv_writer protects it.
_UNLABELLED = {"", "-", "'-"}
_BOOLEANS: dict[_Key, float] = {"false": 0.0, "true": 1.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_DECIMAL_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_NEGATIVE = re.compile(r"0|-1|label_0|no|false|negative|different|no[nt]?[ _-].*")
_MOST_NAMES_SHOWN = 20


class LabelSet:
    """A model's labels, in the order of its outputs. A single name means regression, as in transformers."""

    def __init__(self, names: Iterable[str], *, negative_scores: bool = False, positive: str | None = None) -> None:
        """With `negative_scores`, a regression takes -1 for a score, and not for a missing label.

        `positive` is the one of two classes that means yes, where the names do not tell.
        """
        self.names = list(names)
        self._negative_scores = negative_scores
        self._indices = {_key_of(name): index for index, name in enumerate(self.names)}
        if not self.names or len(self._indices) < len(self.names):
            raise InputError(f"A model needs labels that differ in more than case and spacing, not {self.names}.")
        aliases: dict[_Key, int] = {}
        # Beside classes named 1, 2 and 3, an index would be taken for a name.
        if not any(isinstance(key, float) for key in self._indices):
            aliases = {float(index): index for index in range(len(self.names))}
        if len(self.names) == 2:
            for word, number in _BOOLEANS.items():
                index = self._indices.get(word, self._indices.get(number, aliases.get(number)))
                if index is not None:
                    aliases[word] = aliases[number] = index
            if (yes := self.names.index(positive) if positive else positive_class(self.names)) is not None:
                aliases |= {"true": yes, "yes": yes, "false": 1 - yes, "no": 1 - yes}
        self._indices |= {key: index for key, index in aliases.items() if key not in self._indices}

    @classmethod
    def from_examples(cls, examples: Iterable[Example]) -> Self:
        """The sorted classes of a training file, or regression if some label has a fraction."""
        spellings: defaultdict[_Key, Counter[str]] = defaultdict(Counter)
        first_seen: dict[_Key, Example] = {}
        file = "The training data"
        for example in examples:
            file = example.where.rpartition(", row ")[0] or example.where
            if (key := _label_key(example)) is not None:
                spellings[key][str(example.label).strip()] += 1
                first_seen.setdefault(key, example)
        if all(isinstance(key, float) or key in _BOOLEANS for key in spellings):
            for word in _BOOLEANS.keys() & spellings.keys():
                spellings[_BOOLEANS[word]] += spellings.pop(word)
        if -1 in spellings and not _minus_one_is_a_label(set(spellings)):
            rows = spellings.pop(-1).total()
            logger.warning(
                "%s: Rows labelled -1 count as unlabelled (%d of them). If -1 is a class, use words.", file, rows
            )

        numbers = sorted(key for key in spellings if isinstance(key, float))
        words = [key for key in spellings if isinstance(key, str)]
        if words and sum(spellings[key].total() for key in numbers) >= sum(spellings[key].total() for key in words):
            example = first_seen[words[0]]
            raise InputError(
                f"{example.where}: The label {reprlib.repr(example.label)} is not a number, as the others are. "
                "For a row with no label, leave the cell empty."
            )
        if not words and not all(number.is_integer() for number in numbers):
            return cls(["score"], negative_scores=numbers[0] < 0)
        names = [_name_of(number) for number in numbers]
        names += [spellings[word].most_common(1)[0][0] for word in sorted(words)]
        if not names:
            raise InputError(f"{file}: No row has a label. If the file has labels, give the label column option.")
        if len(names) == 1:
            raise InputError(f"{file}: Every label is {names[0]!r}, but training needs two classes or more.")
        lone = [example for key, example in first_seen.items() if spellings[key].total() == 1]
        if 0 < len(lone) < len(names) / 2:
            logger.warning("%s: No other row has the label %r. Is it a typo, or a total?", lone[0].where, lone[0].label)
        return cls(names)

    @property
    def is_regression(self) -> bool:
        return len(self.names) == 1

    def order_of(self, names: list[str]) -> list[int] | None:
        """The class of each name, if they are these classes in another spelling."""
        order = [self._indices.get(_key_of(name), -1) for name in names]
        return order if sorted(order) == list(range(len(self.names))) else None

    def encode(self, example: Example) -> int | float | None:
        """The class index or the score; None for an unlabelled row."""
        key = _label_key(example)
        if key is None:
            return None
        if self.is_regression:
            if isinstance(key, str):
                raise InputError(f"{example.where}: Expected a number as the label, not {reprlib.repr(example.label)}.")
            return None if key == -1 and not self._negative_scores else key
        if key in self._indices or key == -1:
            return self._indices.get(key)
        known = ", ".join(map(repr, self.names[:_MOST_NAMES_SHOWN]))
        if len(self.names) > _MOST_NAMES_SHOWN:
            known += f" and {len(self.names) - _MOST_NAMES_SHOWN} more"
        raise InputError(f"{example.where}: Unknown label {reprlib.repr(example.label)}. The labels are {known}.")


def positive_class(names: list[str]) -> int | None:
    """The class that means yes: the other one of two, where one is plainly the negative."""
    negative = [index for index, name in enumerate(names) if _NEGATIVE.fullmatch(name.lower())]
    return 1 - negative[0] if len(names) == 2 and len(negative) == 1 else None


def is_number(label: str) -> bool:
    return isinstance(_key_of(label), float)


def _minus_one_is_a_label(keys: set[_Key]) -> bool:
    """GLUE counts its classes from 0, so neither -1 and 1 alone nor a scale with other negatives can be GLUE's."""
    return keys == {-1, 1} or any(isinstance(key, float) and key < 0 and key != -1 for key in keys)


def _label_key(example: Example) -> _Key | None:
    label = example.label
    if label is None or (isinstance(label, float) and math.isnan(label)):
        return None
    if isinstance(label, list | dict | bytes):
        raise InputError(f"{example.where}: Expected one word or number as the label, not {reprlib.repr(label)}.")
    text = str(label).strip()
    if _DECIMAL_OR_THOUSANDS.fullmatch(text):
        raise InputError(
            f"{example.where}: The label {text!r} could be {text.replace(',', '.')} or {text.replace(',', '')}. "
            "Write it in one of those ways."
        )
    return None if text in _UNLABELLED else _key_of(text)


def _key_of(label: str) -> _Key:
    folded = unicodedata.normalize("NFKC", label).strip().casefold().replace("\N{MINUS SIGN}", "-")
    if _NUMBER.fullmatch(folded) and math.isfinite(number := float(folded.replace(",", "."))):
        return number
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", folded.removesuffix("."))


def _name_of(number: float) -> str:
    return str(int(number)) if number.is_integer() else str(number)
