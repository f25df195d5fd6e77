"""Split a text into words, and call a tokenizer safely."""

import re
import threading
from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Span, Word
from frame_parsing.text.segmentation import split_words
from frame_parsing.text.spacing import plain_spacing

FUNCTION_WORDS = frozenset(["ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"])
# Truncation is a setting of the tokenizer itself, which threads must not change under each other.
TOKENIZER_LOCK = threading.RLock()
_CHARACTERS_COUNTED_PER_TOKEN = 8


def words_of(annotation: Annotation) -> tuple[Word, ...]:
    """Return an annotation's words. If it has none, split its text."""
    return annotation.words or tuple(Word(*span) for span in split_words(annotation.text))


def word_spans(annotation: Annotation) -> list[Span]:
    return [(word.start, word.end) for word in words_of(annotation)]


def encodable(text: str) -> str:
    """Return the text with plain spacing, and without lone surrogates, which a tokenizer would refuse."""
    return re.sub("[\ud800-\udfff]", "\ufffd", plain_spacing(text))


def token_counts(texts: Sequence[str], tokenizer: PreTrainedTokenizerBase, most: int) -> list[int]:
    """Count the tokens of each text, up to `most`. Sorting by these pads less than sorting by characters."""
    beginnings = [encodable(text[: most * _CHARACTERS_COUNTED_PER_TOKEN]) for text in texts]
    with TOKENIZER_LOCK:
        return list(map(len, tokenizer(beginnings, truncation=True, max_length=most)["input_ids"])) if texts else []
