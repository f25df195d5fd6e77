"""What both featurizers need round a tokenizer."""

import re
import threading

# Truncation is a setting of the tokenizer itself, which threads must not change under each other.
TOKENIZER_LOCK = threading.RLock()


def encodable(text: str) -> str:
    """Tokenizers refuse lone surrogates. Their stand-in keeps every offset."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
