"""What both featurizers need round a tokenizer."""

import re
import threading
from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from frame_parsing.text.spacing import plain_spacing

# Truncation is a setting of the tokenizer itself, which threads must not change under each other.
TOKENIZER_LOCK = threading.RLock()
_CHARACTERS_COUNTED_PER_TOKEN = 8


def encodable(text: str) -> str:
    """What a tokenizer is given: plain spacing, and a stand-in for each lone surrogate, which it would refuse."""
    return re.sub("[\ud800-\udfff]", "\ufffd", plain_spacing(text))


def token_counts(texts: Sequence[str], tokenizer: PreTrainedTokenizerBase, most: int) -> list[int]:
    """Up to `most`. Batches that are sorted by these have less padding than those sorted by characters."""
    beginnings = [encodable(text[: most * _CHARACTERS_COUNTED_PER_TOKEN]) for text in texts]
    with TOKENIZER_LOCK:
        return list(map(len, tokenizer(beginnings, truncation=True, max_length=most)["input_ids"])) if texts else []
