"""One or two annotated texts as the inputs of FMSR."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

from transformers import PreTrainedTokenizerBase

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from processors.structure_features import structure_features

# Tokenizers keep every pairing of what overflows from two texts, so they never see much more than they can use.
_MOST_CHARACTERS_PER_TOKEN = 64


def pair_features(
    rows: Sequence[Sequence[Annotation]],
    tokenizer: PreTrainedTokenizerBase,
    lexicon: Lexicon,
    *,
    max_length: int,
    truncation: bool | str,
    **tokenizer_options: Any,
) -> dict[str, list[Any]]:
    """The tokenizer's features, and `structures` and `structure_tokens` for both texts of each row."""
    cut = max_length * _MOST_CHARACTERS_PER_TOKEN if truncation else None
    columns = [[encodable(annotation.text[:cut]) for annotation in column] for column in zip(*rows, strict=True)]
    # One text and an empty second are still a pair, which a batch keeps and a single call does not.
    encoded = tokenizer(
        *columns, max_length=max_length, truncation=truncation, padding_side="right", **tokenizer_options
    )
    features: dict[str, list[Any]] = {**encoded, "structures": [], "structure_tokens": []}
    is_cut = False
    for row, encoding in zip(rows, encoded.encodings, strict=True):
        is_cut |= bool(encoding.overflowing) or any(a.text[:cut] != a.text for a in row)
        owners, offsets, sides = encoding.sequence_ids, encoding.offsets, []
        for side, annotation in enumerate([*row, Annotation("")][:2]):
            positions = [position for position, owner in enumerate(owners) if owner == side]
            tokens = [offsets[position] for position in positions]
            sides.append(structure_features(annotation, lexicon, tokens, positions[0] if positions else 0))
        features["structures"].append([ids for ids, _ in sides])
        features["structure_tokens"].append([ranges for _, ranges in sides])
    if is_cut:
        warnings.warn(f"Some texts were truncated to fit {max_length} tokens. All their frames are kept.", stacklevel=3)
    return features


def encodable(text: str) -> str:
    """Tokenizers refuse lone surrogates. Their stand-in keeps every offset."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
