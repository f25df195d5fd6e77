"""Find pairs of texts whose difference an encoder cannot see, because its vocabulary lacks their characters."""

from typing import NamedTuple
from unicodedata import category

from transformers import PreTrainedTokenizerBase

from processors.tokenizing import TOKENIZER_LOCK, encodable


class _Tokenized(NamedTuple):
    ids: list[int]
    unknown: str  # the characters
    is_mostly_unknown: bool


def is_unreadable(first: str, second: str, tokenizer: PreTrainedTokenizerBase, max_length: int) -> bool:
    """Whether the texts differ, and either is made of unknown tokens or they differ only in such."""
    first, second = encodable(first), encodable(second)
    if first.casefold() == second.casefold():
        return False
    one, other = _tokenize(first, tokenizer, max_length), _tokenize(second, tokenizer, max_length)
    return one.is_mostly_unknown or other.is_mostly_unknown or (one.ids == other.ids and one.unknown != other.unknown)


def _tokenize(text: str, tokenizer: PreTrainedTokenizerBase, max_length: int) -> _Tokenized:
    with TOKENIZER_LOCK:
        (tokens,) = tokenizer([text], add_special_tokens=False, truncation=True, max_length=max_length).encodings
    unknown_id, decode, places = tokenizer.unk_token_id, tokenizer.backend_tokenizer.decode, set[int]()
    for token, (start, end) in zip(tokens.ids, tokens.offsets, strict=True):
        # A vocabulary with no unknown token spells what it lacks in bytes, which are no characters by themselves.
        if token == unknown_id or (not text[start:end].isascii() and "\ufffd" in decode([token])):
            places.update(range(start, end))
        # A large vocabulary lists some emoji, but a matcher has not learned what they mean.
        places.update(place for place in range(start, end) if category(text[place]) == "So")
    unknown = "".join(text[place] for place in sorted(places))
    letters = sum(map(str.isalnum, text[: tokens.offsets[-1][1]])) if unknown else 0
    return _Tokenized(tokens.ids, unknown.casefold(), bool(unknown) and 2 * sum(map(str.isalnum, unknown)) >= letters)
