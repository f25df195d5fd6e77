"""Synthetic training rows: each is a text beside a rewrite of itself. They are model-labelled."""

import logging
import random
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice

from frame_parsing.annotation.annotation import Annotation
from framesem.tables.examples import Example, read_examples
from framesem.tables.labels import LabelSet
from framesem.training.matching.arguments import DataArguments
from framesem.training.synthetic_pairs.mixing import balanced_pairs, word_swaps
from framesem.training.synthetic_pairs.rewrites import rewrite_all
from modeling_frames.errors import InputError
from modeling_frames.label_names import positive_class

logger = logging.getLogger(__name__)

# Runs that differ in their seed then share the pairs, and their cached annotations.
_SEED = 0
# Two phrases of a long text are a small part of it, and the ways to choose them grow quickly.
_LONGEST_TEXT = 400
_ROWS_PER_SYNTHETIC_PAIR = 4
_TEXTS_PER_SYNTHETIC_PAIR = 10


def synthetic_rows(
    rows: Sequence[Example],
    labels: LabelSet,
    data: DataArguments,
    annotate: Callable[[list[str]], Iterable[Annotation]],
) -> list[Example]:
    """Return the rows that `--synthetic_pairs` adds to the training `rows`, with the task's own labels."""
    same, different = _label_names(labels, data.synthetic_pairs_labels)
    chance, texts = random.Random(_SEED), _texts_to_rewrite(rows, data)
    chance.shuffle(texts)
    count = len(rows) // _ROWS_PER_SYNTHETIC_PAIR if data.max_synthetic_pairs is None else data.max_synthetic_pairs
    # Fewer texts would run short of the rare rewrites, and more only take time.
    texts = texts[: _TEXTS_PER_SYNTHETIC_PAIR * count]
    by_parser = data.synthetic_pairs == "frames"
    found = balanced_pairs(rewrite_all(list(annotate(texts))), chance) if by_parser else word_swaps(texts, chance)
    added = [
        Example(pair.text, pair.text_pair, same if pair.means_the_same else different, {}, "A synthetic pair")
        for pair in islice(found, count)
    ]
    logger.warning(
        "Synthetic pairs: %d, of which %d are %r.", len(added), sum(row.label == same for row in added), same
    )
    return added


def _texts_to_rewrite(rows: Sequence[Example], data: DataArguments) -> list[str]:
    if rows[0].text_pair is None:
        raise InputError(
            f"{rows[0].where}: --synthetic_pairs is for tasks that compare two texts, and there is only one."
        )
    others = (
        row for file in data.synthetic_pairs_from for row in read_examples(file, pairs=None, encoding=data.encoding)
    )
    texts = (text for row in chain(rows, others) for text in (row.text, row.text_pair))
    return [text for text in dict.fromkeys(texts) if text and len(text) <= _LONGEST_TEXT]


def _label_names(labels: LabelSet, given: list[str]) -> list[str]:
    names = {name.lower(): name for name in labels.names}
    if given:
        if len(given) != 2 or not {name.lower() for name in given} <= names.keys():
            raise InputError(
                f"--synthetic_pairs_labels takes two of {labels.names}: for the same meaning, and for another."
            )
        return given
    if {"entailment", "contradiction"} <= names.keys():
        return [names["entailment"], names["contradiction"]]
    if (positive := positive_class(labels.names)) is None:
        raise InputError(
            f"--synthetic_pairs cannot tell which of {labels.names} means the same, and which does not. "
            "Name the two with --synthetic_pairs_labels."
        )
    return [labels.names[positive], labels.names[1 - positive]]
