"""The numbers in a text. NLI models often miss that 5.7 is not 7.5."""

import re

_NUMERAL = r"\d{1,30}(?:,\d{3}(?!\d)){0,9}(?:\.\d{1,30})?"
# "Nearly 50" may well be the source's 48.
_HEDGE = r"\b(?:about|almost|approximately|around|least|most|nearly|over|roughly|some|than|under|up to) \D?"
_STATED = re.compile(f"({_HEDGE})?({_NUMERAL})", re.IGNORECASE)
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_UNITS += "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_WORDS = {word: value for value, word in enumerate(_UNITS)} | {word: 10 * tens for tens, word in enumerate(_TENS, 2)}


def numerals(text: str, *, exact_only: bool = False) -> set[float]:
    return {float(numeral.replace(",", "")) for hedge, numeral in _STATED.findall(text) if not (exact_only and hedge)}


def numbers(text: str) -> set[float]:
    """Its numerals, and what it spells out, up to "ninety-nine"."""
    spelled = re.findall(r"([a-z]+)(?=(?:-([a-z]+))?)", text.lower())
    return numerals(text) | {_WORDS[word] + _WORDS.get(unit, 0) for word, unit in spelled if word in _WORDS}
