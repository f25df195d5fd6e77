"""Reads the labels in a data file as classes, scores or no label. docs/files.md gives the rules."""

import logging
import re
import reprlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self

from framesem.tables.cells import as_text
from framesem.tables.columns import listed
from framesem.tables.examples import Example
from modeling_frames.errors import InputError
from modeling_frames.label_names import BOOLEANS, LabelKey, class_indices, label_key

logger = logging.getLogger(__name__)

# The last is how version 0.1 wrote "-" to CSV.
_UNLABELLED = {"", "-", "'-"}
# GLUE and SNLI give -1 to the few rows that have no label.
_RARE = 0.05
_DECIMAL_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class LabelSet:
    """A model's labels, in the order of its outputs. A single name means regression, as in transformers."""

    def __init__(self, names: Iterable[str], *, negative_scores: bool = False, positive: str | None = None) -> None:
        """With `negative_scores`, a regression takes -1 for a score, and not for a missing label."""
        self.names, self._negative_scores = list(names), negative_scores
        if not self.names or len(set(map(label_key, self.names))) < len(self.names):
            raise InputError(f"A model needs labels that differ in more than case and spacing, not {self.names}.")
        self._indices = class_indices(self.names, positive)

    @classmethod
    def from_examples(cls, examples: Iterable[Example]) -> Self:
        """Return the sorted classes of a training file, or a regression if some label has a fraction."""
        spellings: defaultdict[LabelKey, Counter[str]] = defaultdict(Counter)
        first_seen: dict[LabelKey, Example] = {}
        file = "The training data"
        for example in examples:
            file = example.where.rpartition(", row ")[0] or example.where
            if (key := _key_in(example)) is not None:
                spellings[key][str(example.label).strip()] += 1
                first_seen.setdefault(key, example)
        if all(isinstance(key, float) or key in BOOLEANS for key in spellings):
            for word in BOOLEANS.keys() & spellings.keys():
                spellings[BOOLEANS[word]] += spellings.pop(word)
        if -1 in spellings and not _minus_one_is_a_label(set(spellings)):
            rows = spellings.pop(-1).total()
            logger.warning("%s: Rows labelled -1 count as unlabelled (%d of them).", file, rows)
        elif -1 in spellings and spellings[-1].total() < _RARE * sum(map(Counter.total, spellings.values())):
            logger.warning("%s: A few rows have the label -1. If it means no label, leave those cells empty.", file)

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
        names = [str(number).removesuffix(".0") for number in numbers]
        names += [spellings[word].most_common(1)[0][0] for word in sorted(words)]
        if not names:
            raise InputError(f"{file}: No row has a label. If the file has labels, give --label-column.")
        if len(names) == 1:
            raise InputError(f"{file}: Every label is {names[0]!r}, but training needs two classes or more.")
        lone = [example for key, example in first_seen.items() if spellings[key].total() == 1]
        if 0 < len(lone) < len(names) / 2:
            logger.warning("%s: No other row has the label %r. Is it a typo, or a total?", lone[0].where, lone[0].label)
        return cls(names)

    @property
    def is_regression(self) -> bool:
        return len(self.names) == 1

    def encode(self, example: Example) -> int | float | None:
        """Return the class index or the score, or None for an unlabelled row."""
        key = _key_in(example)
        if key is None:
            return None
        if self.is_regression:
            if isinstance(key, str):
                raise InputError(f"{example.where}: Expected a number as the label, not {reprlib.repr(example.label)}.")
            return None if key == -1 and not self._negative_scores else key
        # The file's classes may be in another order than the model's.
        if example.label_name and not is_number(example.label_name):
            name, keys = label_key(example.label_name), list(map(label_key, self.names))
            if name in keys:
                return keys.index(name)
        if key in self._indices or key == -1:
            return self._indices.get(key)
        known = listed(self.names)
        raise InputError(f"{example.where}: Unknown label {reprlib.repr(example.label)}. The labels are {known}.")


def is_number(label: str) -> bool:
    return isinstance(label_key(label), float)


def _minus_one_is_a_label(keys: set[LabelKey]) -> bool:
    """Whether -1 belongs to the scale. Among words, or scores that run from 0 to beyond 1, it marks a missing label."""
    numbers = [key for key in keys - {-1} if isinstance(key, float)]
    return bool(numbers) and (all(map(float.is_integer, numbers)) or min(numbers) < 0 or max(numbers) <= 1)


def _key_in(example: Example) -> LabelKey | None:
    label = example.label
    if isinstance(label, list | dict | bytes):
        raise InputError(f"{example.where}: Expected one word or number as the label, not {reprlib.repr(label)}.")
    text = as_text(label, "label").strip()
    if _DECIMAL_OR_THOUSANDS.fullmatch(text):
        raise InputError(
            f"{example.where}: The label {text!r} could be {text.replace(',', '.')} or {text.replace(',', '')}. "
            "Write it in one of those ways."
        )
    return None if text in _UNLABELLED else label_key(text)
