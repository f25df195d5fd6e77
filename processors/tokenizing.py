"""Helpers for calling a tokenizer safely."""

import re
import threading
from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from frame_parsing.text.spacing import plain_spacing

# Truncation is a setting of the tokenizer itself, which threads must not change under each other.
TOKENIZER_LOCK = threading.RLock()
_CHARACTERS_COUNTED_PER_TOKEN = 8


def encodable(text: str) -> str:
    """Return the text with plain spacing, and without lone surrogates, which a tokenizer would refuse."""
    return re.sub("[\ud800-\udfff]", "\ufffd", plain_spacing(text))


def token_counts(texts: Sequence[str], tokenizer: PreTrainedTokenizerBase, most: int) -> list[int]:
    """Count the tokens of each text, up to `most`. Sorting by these pads less than sorting by characters."""
    beginnings = [encodable(text[: most * _CHARACTERS_COUNTED_PER_TOKEN]) for text in texts]
    with TOKENIZER_LOCK:
        return list(map(len, tokenizer(beginnings, truncation=True, max_length=most)["input_ids"])) if texts else []
