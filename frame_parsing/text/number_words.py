"""The values of English number words, scales and numerals."""

import re
from fractions import Fraction


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


DIGITS = _numbered("zero one two three four five six seven eight nine", 0)
TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
ORDINALS |= {f"{word}th": value for word, value in TEENS.items() if value > 12}
ORDINALS |= {f"{word[:-1]}ieth": value for word, value in TENS.items()}
_WORDS = DIGITS | TEENS | TENS | ORDINALS | {"twice": 2}
SCALE_WORDS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALE_WORDS |= {"billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
CLIPPED_SCALES = dict.fromkeys(["mn", "mln", "mil", "mio"], 10**6) | dict.fromkeys(["bn", "bln", "bil"], 10**9)
CLIPPED_SCALES |= {"tn": 10**12, "trn": 10**12}
SCALES = SCALE_WORDS | SHORT_SCALES | CLIPPED_SCALES
MONTHS = _numbered("jan feb mar apr may jun jul aug sep oct nov dec", 1)
_FRACTIONS = str.maketrans({"½": " 1/2", "¼": " 1/4", "¾": " 3/4"})


def numeral_value(numeral: str) -> Fraction:
    numeral = re.sub(r" ?[x×] ?10\^", "e", numeral.lower().translate(_FRACTIONS))
    if "/" in numeral or "e" in numeral:
        return sum(map(Fraction, numeral.split()), Fraction(0))
    if re.search(r",\d\d?\Z|\..*\.", numeral):
        numeral = numeral.replace(".", "").replace(",", ".")
    return Fraction(re.sub(r"[^\d.]", "", numeral))


def value_in_words(words: str, leading: Fraction = Fraction(0)) -> Fraction:
    """Add up number words and scales. `leading` is the value of any digits before them."""
    total, group, place = Fraction(0), leading, Fraction(1)
    for word in re.findall("[a-z]+", words.lower()):
        word = word.removesuffix("s")
        if word in SCALES:
            is_implied = not group and words.lower().startswith("a")
            group = (1 if is_implied else group) * Fraction(SCALES[word])
            if SCALES[word] >= 1000:
                total, group = (total + group, Fraction(0)) if group else (total * SCALES[word], group)
        elif word == "half":
            group += Fraction(1, 2)
        elif word == "point":
            place /= 10
        elif word in _WORDS:
            group += _WORDS[word] * place
            place /= 10 if place < 1 else 1
    return total + group
