"""Deciding when two names are the same label. docs/files.md gives the rules."""

import math
import re
import unicodedata
import warnings
from collections.abc import Mapping, Sequence

# What all spellings of a label share: 1.0 for "1" and "1.0", "not_equal" for "Not equal" and "NOT_EQUAL".
LabelKey = float | str

BOOLEANS: dict[LabelKey, float] = {"false": 0.0, "true": 1.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_NEGATIVE = re.compile(r"0|-1|label_0|no|false|negative|different|no[nt]?[ _-].*")


def labels_in(id2label: Mapping[int, str]) -> list[str]:
    """Return a model's labels, in the order of its outputs."""
    return [id2label[index] for index in range(len(id2label))]


def label_key(label: str) -> LabelKey:
    folded = unicodedata.normalize("NFKC", label).strip().casefold().replace("\N{MINUS SIGN}", "-")
    if _NUMBER.fullmatch(folded) and math.isfinite(number := float(folded.replace(",", "."))):
        return number
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", folded.removesuffix("."))


def class_indices(names: Sequence[str], positive: str | None = None) -> dict[LabelKey, int]:
    """Map each label key to its class. `positive` is the one of two that means yes, where the names do not tell."""
    named = {label_key(name): index for index, name in enumerate(names)}
    # Beside classes named 1, 2 and 3, an index would be taken for a name.
    indices = dict(named) if any(isinstance(key, float) for key in named) else named | {i: i for i in range(len(names))}
    if len(names) == 2:
        for word, number in BOOLEANS.items():
            if (index := named.get(word, indices.get(number))) is not None:
                indices[word] = indices[number] = index
        if (yes := names.index(positive) if positive else positive_class(names)) is not None:
            indices |= {"true": yes, "yes": yes, "false": 1 - yes, "no": 1 - yes}
    return indices | named


def label_order(own: Sequence[str], wanted: Sequence[str]) -> list[int] | None:
    """Return each wanted label's index among a model's own, or None if the two sets of labels differ."""
    if len(own) == len(wanted) and (len(own) == 1 or are_unnamed(own) or are_unnamed(wanted)):
        if len(own) > 1 and wanted[0] == "0" and not are_unnamed(own):
            warnings.warn(f"Numbers as labels are read in the model's order, {dict(enumerate(own))}.", stacklevel=2)
        return list(range(len(own)))
    indices = class_indices(own)
    order = [indices.get(label_key(name), -1) for name in wanted]
    return order if sorted(order) == list(range(len(own))) else None


def positive_class(names: Sequence[str]) -> int | None:
    """Return the class that means yes: the other one of two, where one is plainly the negative."""
    negative = [index for index, name in enumerate(names) if _NEGATIVE.fullmatch(name.lower())]
    return 1 - negative[0] if len(names) == 2 and len(negative) == 1 else None


def agreeing_class(names: Sequence[str]) -> int | None:
    """Return the class of two texts that match: entailment, or else the one that means yes."""
    return class_indices(names).get("entailment", positive_class(names))


def are_unnamed(labels: Sequence[str]) -> bool:
    return all(name in (f"LABEL_{index}", str(index)) for index, name in enumerate(labels))
