"""The numbers in a text. NLI models often miss that 5.7 is not 7.5."""

import re
from decimal import Decimal

_NUMERAL = r"\d{1,30}(?:,\d{3}(?!\d)){0,9}(?:\.\d{1,30})?"
# "Nearly 50" may well be the source's 48.
_HEDGE = r"\b(?:about|almost|approximately|around|least|most|nearly|over|roughly|some|than|under|up to) \D?"
_STATED = re.compile(f"({_HEDGE})?({_NUMERAL})", re.IGNORECASE)
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_UNITS += "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_WORDS = {word: value for value, word in (*enumerate(_UNITS), *enumerate(_ORDINALS, 1))} | {"twice": 2, "dozen": 12}
_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS, 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "m": 10**6, "billion": 10**9, "bn": 10**9}
_SCALE = rf"(?= ?({'|'.join(_SCALES)})\b|)"
_SCALED_NUMERAL = re.compile(f"({_NUMERAL}){_SCALE}")
_SCALED_WORD = re.compile(rf"\b({'|'.join(_WORDS)})(?:-({'|'.join(_WORDS)}))?\b{_SCALE}")


def numerals(text: str, *, exact_only: bool = False) -> set[Decimal]:
    return {_value(numeral) for hedge, numeral in _STATED.findall(text) if not (exact_only and hedge)}


def numbers(text: str) -> set[Decimal]:
    """Every numeral that could stand for one of its numbers: 3 for "third", and 1.5 for 1,500,000 or the reverse."""
    text = text.lower()
    found = [(_value(numeral), scale) for numeral, scale in _SCALED_NUMERAL.findall(text)]
    found += [(Decimal(_WORDS[word] + _WORDS.get(unit, 0)), scale) for word, unit, scale in _SCALED_WORD.findall(text)]
    whole = {value * _SCALES.get(scale, 1) for value, scale in found}
    shortened = {value / scale for value in whole for scale in (10**3, 10**6, 10**9) if value >= scale}
    return {value for value, _ in found} | whole | shortened


def _value(numeral: str) -> Decimal:
    return Decimal(numeral.replace(",", ""))
