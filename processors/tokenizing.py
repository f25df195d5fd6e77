"""What both featurizers need round a tokenizer."""

import re
import threading

from frame_parsing.text.spacing import plain_spacing

# Truncation is a setting of the tokenizer itself, which threads must not change under each other.
TOKENIZER_LOCK = threading.RLock()


def encodable(text: str) -> str:
    """What a tokenizer is given: plain spacing, and a stand-in for each lone surrogate, which it would refuse."""
    return re.sub("[\ud800-\udfff]", "\ufffd", plain_spacing(text))
