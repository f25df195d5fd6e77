"""The terms by which a claim and a source are compared: the stems of their content words."""

import re
from collections.abc import Container
from functools import lru_cache

from nltk.stem.snowball import EnglishStemmer

from frame_parsing.text.segmentation import plain_spelling, split_words

_FUNCTION_WORDS = frozenset(
    "a an the and or but if of to in on at by for from with as into about up out than then so also not no n't 's "  # noqa: SIM905
    "is are was were be been being am has have had do does did will would shall should can could may might must "
    "it its this that these those there he she they we you i him her them us his their our your my "
    "who whom which what when where".split()
)
_ISO_DATE = re.compile(r"(?<![\w-])(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?:(T)(?=\d)|(?![\w-]))")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_stem = lru_cache(100_000)(EnglishStemmer().stem)
_NEIGHBOURS = re.compile(r"\b([^\W\d]+)[- ](?=([^\W\d]+))")


def dates_in_words(text: str) -> str:
    """Rewrite 2024-03-09 as "March 9, 2024", which is how answers say it."""
    return _ISO_DATE.sub(lambda day: f"{_MONTHS[int(day[2]) - 1]} {int(day[3])}, {day[1]}{' ' * bool(day[4])}", text)


@lru_cache(1024)
def terms(text: str) -> frozenset[str]:
    """Return the stems of a text's content words."""
    return frozenset(stems(text))


def stems(text: str) -> list[str]:
    """Return the stems of a text's content words, in order."""
    text = dates_in_words(text).replace("_", " ")
    words = (plain_spelling(text[start:end]).casefold() for start, end in split_words(text))
    return [_stem(word) for word in words if word not in _FUNCTION_WORDS and any(map(str.isalnum, word))]


def compounds(text: str) -> set[str]:
    """Return each two neighbouring words as one, so that "takeout" finds "take out"."""
    return {_stem((first + second).casefold()) for first, second in _NEIGHBOURS.findall(text)}


def closed_up(text: str, known: Container[str]) -> str:
    """Join the neighbouring words that make a `known` term, so that "Wi-Fi" finds "WiFi"."""

    def joined(pair: re.Match[str]) -> str:
        first, second = map(str.casefold, pair.groups())
        # "Model S" is no spelling of "models".
        is_compound = first not in _FUNCTION_WORDS and _stem(first) != _stem(first + second) in known
        return pair[1] if is_compound else pair[0]

    return _NEIGHBOURS.sub(joined, text)
