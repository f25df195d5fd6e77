"""Read the quantities in English text, and compare those of two texts by value.

An encoder sees spellings: to it, 2500 is far from 2,500, and -5 is close to 5. `respell` removes the first kind of
difference before a model reads a pair, and `conflicts` finds the second kind. This file is saved with models, so it
cannot depend on a library such as quantulum3.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from frame_parsing.records import Span


class Unit(NamedTuple):
    """Units of one `kind` convert exactly, by their `size`. The kind "dollar" covers "dollar US" and the like."""

    kind: str
    size: Fraction = Fraction(1)

    def is_like(self, other: "Unit") -> bool:
        return self.kind.startswith(other.kind) or other.kind.startswith(self.kind)


def _units(kinds: dict[str, str | dict[str, int | str]]) -> dict[str, Unit]:
    """Map each spelling to its unit. Spellings are separated by "|", and "(s)" adds a plural."""
    return {
        spelling.replace("(s)", ending): Unit(kind, Fraction(size))
        for kind, sizes in kinds.items()
        for spellings, size in ({sizes: 1} if isinstance(sizes, str) else sizes).items()
        for spelling, ending in product(spellings.split("|"), ("", "s"))
    }


_CURRENCY_SIGNS = _units(
    {
        "dollar": "$",
        "dollar US": "us$|usd",
        "dollar Canadian": "c$|ca$|cad",
        "dollar Australian": "a$|au$|aud",
        "euro": "€|eur",
        "pound sterling": "£|gbp",
        "¥": "¥",
        "¥ yen": "jpy",
        "¥ yuan": "cny|rmb",
        "rupee": "₹|inr|rs",
        "franc": "chf",
    }
)
_UNITS = _CURRENCY_SIGNS | _units(
    {
        "dollar": {"dollar(s)": 1, "cent(s)|¢": "0.01"},
        "dollar US": "us dollar(s)|u.s. dollar(s)",
        "dollar Canadian": "canadian dollar(s)",
        "dollar Australian": "australian dollar(s)",
        "euro": "euro(s)",
        "pound": "pound(s)",
        "pound sterling": {"pound(s) sterling": 1, "pence": "0.01"},
        "pound weight": {"lb(s)": 1, "oz|ounce(s)": "1/16"},
        "¥ yen": "yen",
        "¥ yuan": "yuan",
        "rupee": "rupee(s)",
        "franc": "franc(s)|swiss franc(s)",
        "percent": "%|percent|per cent|pct",
        "points": {"percentage point(s)": 1, "basis point(s)": "0.01"},
        "degree": "°|degree(s)",
        "degree Celsius": "°c|° c|℃|celsius|degree(s) c|degree(s) celsius|degree(s) centigrade",
        "degree Fahrenheit": "°f|° f|℉|fahrenheit|degree(s) f|degree(s) fahrenheit",
        "metre": {
            "mm|millimetre(s)|millimeter(s)": "0.001",
            "cm|centimetre(s)|centimeter(s)": "0.01",
            "m|metre(s)|meter(s)": 1,
            "km|kilometre(s)|kilometer(s)": 1000,
        },
        "inch": {"inch|inches": 1, "ft|foot|feet": 12, "yard(s)": 36, "mile(s)": 63_360},
        "gram": {
            "mcg|µg|microgram(s)": "1e-6",
            "mg|milligram(s)": "0.001",
            "g|gram(s)": 1,
            "kg|kilo(s)|kilogram(s)": 1000,
        },
        "litre": {"ml|millilitre(s)|milliliter(s)": "0.001", "l|litre(s)|liter(s)": 1},
        "gallon": "gallon(s)",
        "second": {
            "ms|millisecond(s)": "0.001",
            "sec(s)|second(s)": 1,
            "min(s)|minute(s)": 60,
            "h|hr(s)|hour(s)": 3600,
            "day(s)": 86_400,
            "week(s)": 604_800,
        },
        "month": {"month(s)": 1, "yr(s)|year(s)": 12, "decade(s)": 120},
        "mph": "mph|mile(s) per hour|mile(s) an hour",
        "km/h": "km/h|kph|kmh|km per hour|kilometre(s) per hour|kilometer(s) per hour",
        # A gigabyte is 1,000 megabytes or 1,024, so these do not convert.
        **{f"{size}byte": f"{size[0]}b|{size}byte(s)" for size in ("kilo", "mega", "giga", "tera")},
        "times": "times",
    }
)
_ORDINAL = Unit("ordinal")


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


_DIGITS = _numbered("zero one two three four five six seven eight nine", 0)
_TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
_ORDINALS |= {f"{word}th": value for word, value in _TEENS.items() if value > 12}
_ORDINALS |= {f"{word[:-1]}ieth": value for word, value in _TENS.items()}
_WORDS = _DIGITS | _TEENS | _TENS | _ORDINALS | {"twice": 2}
_SCALE_WORDS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALE_WORDS |= {"billion": 10**9, "trillion": 10**12}
_SCALES = _SCALE_WORDS | {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_SCALES |= {"t": 10**12, "tn": 10**12}
_FRACTIONS = {"½": Fraction(1, 2), "¼": Fraction(1, 4), "¾": Fraction(3, 4)}


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


_SPACE = "[ \n\xa0\u2009\u202f]"
_MINUS = "[-−–]"
_SCALE = rf"[ -]{_any_of(_SCALE_WORDS)}\b"
_BELOW_100 = rf"(?:{_any_of(_TENS)}(?:[ -]{_any_of(_DIGITS)})?|{_any_of(_DIGITS | _TEENS)})\b"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a)[ -]hundred(?:[ -](?:and )?{_BELOW_100}(?![ -]hundred))?|{_BELOW_100})"
_IN_WORDS = (
    rf"(?:(?:{_BELOW_1000}|a){_SCALE}(?: | and (?={_BELOW_100}(?!{_SCALE})))){{0,3}}{_BELOW_1000}"
    rf"(?: point(?: {_any_of(_DIGITS)}\b){{1,6}})?|(?:half )?a(?={_SCALE})|half an?(?= (?:hour|day|year|mile)\b)"
)
# Every repeat is bounded, so the time is linear in the text.
_NUMERAL = (
    r"\d{1,3}(?:\.\d{3}){1,9},\d\d?(?!\d)"  # 1.300,50
    r"|[1-9]\d{0,2}(?:(?:,\d\d){0,9}(?:[,'’\xa0\u2009\u202f]\d{3}){1,9}|(?: \d{3}){0,9} 000)(?!\d)(?:\.\d{1,30})?"
    r"|(?:\d{1,30} ?)?[½¼¾]|\d{1,30}(?:\.\d{1,30})?|(?<![\w.])\.\d{1,30}"
)
_QUANTITY = re.compile(
    # Not inside a word, a time, a date or a version.
    rf"(?<!\w)(?<!\d[:/.])(?<![a-z]-(?=\d))(?<!\d-\d\d-)"
    rf"(?:(?P<ordinal>(?:{_any_of(_TENS)}-)?{_any_of(_ORDINALS)}|\d{{1,9}}(?:st|nd|rd|th))|(?P<twice>twice)|"
    # After a number, a dash makes a range.
    rf"(?P<sign>(?<![\d%)°-])(?<!\d )(?:{_MINUS}|(?<!plus or )minus |negative |\+))?"
    rf"(?:(?P<currency>{_any_of(_CURRENCY_SIGNS)}){_SPACE}?(?P<inner_sign>{_MINUS})?)?"
    rf"(?P<number>(?:(?P<decimal_comma>\d{{1,9}},\d\d?(?!,?\d)(?(currency)|(?= ?[%€])))"
    rf"|(?P<numeral>{_NUMERAL})|{_IN_WORDS})"
    rf"(?: and a half)?(?P<scale>(?:{_SPACE}?-?{_any_of(_SCALE_WORDS)}s?\b){{1,2}}|(?<=\d)"
    rf"(?(currency) ?(?:k|m[mn]?|bn?|tn?)|(?:k|(?-i:[MB])|m(?= (?:dollar|euro|pound))| ?[mbt]n))\b)?)"
    rf"(?:(?:{_SPACE}|-)?(?P<unit>{_any_of(_UNITS)}))?"
    rf"(?P<below_zero> below zero)?)(?!\w|[:/.]\d|,\d{{3}}|-\d\d-\d)"
    rf"|(?P<code>{_NUMERAL})",
    re.IGNORECASE | re.ASCII,
)
_HEDGE_BEFORE = re.compile(
    r"(?:\b(?:about|above|almost|approx\w*\.?|around|below|circa|close to|least|most|nearly|over|roughly|some|\w+ than"
    r"|under|up to|upwards of|within)|[~≈<>≤≥]=?)\s?\Z",
    re.IGNORECASE,
)
_HEDGE_AFTER = re.compile(r"\+|-plus| or (?:more|less|fewer|so)\b", re.IGNORECASE)
_FALL = r"(?:fell|fall(?:s|en|ing)?|drop\w*|down|declin\w+|decreas\w+|los[st]\w*|deficit|shr[aiu]nk\w*|cut|lower|off)"
_FALL_BEFORE = re.compile(rf"\b{_FALL}(?:(?: \w+){{0,3}} (?:by|of|was|is))?:? \Z", re.IGNORECASE)
_FALL_AFTER = re.compile(rf" {_FALL}\b", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"(?:[A-Z]\w*|version|release|section|clause) \Z")
_PRONOUN_ONE = re.compile(r"\b(?:the|no|any|every|some|each|this|that|which|new|old|can|does|do)[ -]\Z", re.IGNORECASE)
_RANGE_JOINER = re.compile(r" ?[-–] ?| (?:to|and|or) ")
_CONTEXT_CHARACTERS = 40


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number in a text, with its sign, scale and unit or currency.

    Attributes:
        start, end: Its span, sign and unit included.
        value: Signed and scaled: -1,500,000 for "-$1.5M".
        figure: The number as written, without sign or scale: 1.5.
        number: The span of the figure and its scale. None where no other spelling can stand for it, as in "third",
            "007", "7:30" and "Python 3.10".
        hedge: What makes it inexact, such as "about" or "more than".
        alternatives: What else it may mean. "5m" may be 5 million, and in "fell 5%" the change is -5%.
    """

    start: int
    end: int
    value: Fraction
    figure: Fraction
    unit: Unit | None = None
    number: Span | None = None
    in_digits: bool = True
    hedge: str = ""
    alternatives: tuple[tuple[Fraction, Unit | None], ...] = ()

    @property
    def readings(self) -> tuple[tuple[Fraction, Unit | None], ...]:
        return ((self.value, self.unit), *self.alternatives)

    def equals(self, other: "Quantity") -> bool:
        """Whether the two can be the same amount. A number without a unit equals that number of any unit."""
        return any(_is_same_amount(*one, *two) for one, two in product(self.readings, other.readings))

    def part_equal_to(self, equal: "Quantity") -> Span | None:
        """Return the span for which an equal quantity's spelling can stand, with no unit or sign gained or lost."""
        if (self.value < 0) != (equal.value < 0):
            return None
        if not (self.number and equal.number):
            return (self.start, self.end) if self.unit == equal.unit == _ORDINAL else None
        has_same_parts = bool(self.unit) == bool(equal.unit) or self.value != equal.value
        return (self.start, self.end) if has_same_parts else self.number


def read_quantities(text: str) -> list[Quantity]:
    """Return the quantities of a text, in order."""
    found = [quantity for match in _QUANTITY.finditer(text) if (quantity := _quantity(match))]
    for index, (low, high) in enumerate(pairwise(found)):
        # In "5 to 10 million", the scale belongs to both.
        is_bare = low.number and low.number[1] == low.end and abs(low.value) == low.figure
        if is_bare and low.figure < high.figure < high.value and _RANGE_JOINER.fullmatch(text, low.end, high.start):
            scaled = low.value * high.value / high.figure
            found[index] = replace(low, value=scaled, number=None, alternatives=((low.value, low.unit),))
    return found


class Quantities:
    """The quantities of a text, indexed by value: `quantity in quantities` costs the same at any length."""

    def __init__(self, text: str) -> None:
        self.text, self._found = text, read_quantities(text)
        self._by_value: dict[Fraction, dict[str, Quantity]] = defaultdict(dict)
        for quantity in self._found:
            for value in _index_values(quantity):
                self._by_value[value].setdefault(f"{self.spelling(quantity)} {quantity.readings}", quantity)

    def __iter__(self) -> Iterator[Quantity]:
        return iter(self._found)

    def __contains__(self, quantity: Quantity) -> bool:
        return bool(self.equal_to(quantity))

    def equal_to(self, quantity: Quantity) -> list[Quantity]:
        """Return the first of each spelling that equals `quantity`."""
        near = (other for value in _index_values(quantity) for other in self._by_value.get(value, {}).values())
        return [other for other in near if other.equals(quantity)]

    def spelling(self, quantity: Quantity) -> str:
        return self.text[quantity.start : quantity.end]


class Respelled(NamedTuple):
    """A text with some quantities rewritten. Each edit is a span of `text`, and the span that it replaced."""

    text: str
    edits: tuple[tuple[Span, Span], ...] = ()

    def as_given(self, span: Span) -> Span:
        """Map a span of `text` to the text that was given. Part of a rewritten quantity maps to all of it."""
        start, end = span
        if before := bisect_right(self.edits, start, key=lambda edit: edit[0][0]):
            new, old = self.edits[before - 1]
            start = old[0] if start < new[1] else start + old[1] - new[1]
        if before := bisect_left(self.edits, end, key=lambda edit: edit[0][0]):
            new, old = self.edits[before - 1]
            end = old[1] + max(end - new[1], 0)
        return start, end


def respell(text: str, *, like: str) -> Respelled:
    """Rewrite each quantity of `text` that `like` has in another spelling, in that spelling.

    >>> respell("It cost $1,500,000.", like="They paid 1.5 million dollars.").text
    'It cost 1.5 million dollars.'
    """
    own = read_quantities(text)
    models = Quantities(like if own else "")
    pieces, edits, done, shift = [], [], 0, 0
    for quantity in own:
        parts = ((quantity.part_equal_to(model), model.part_equal_to(quantity)) for model in models.equal_to(quantity))
        spellings = [(span, like[slice(*model)]) for span, model in parts if span and model]
        if not spellings or any(text[slice(*span)].lower() == spelling.lower() for span, spelling in spellings):
            continue
        (start, end), spelling = spellings[0]
        pieces += [text[done:start], spelling.lower() if spelling.istitle() and spelling[0].isalpha() else spelling]
        edits.append(((start + shift, start + shift + len(spelling)), (start, end)))
        done, shift = end, shift + len(spelling) - (end - start)
    return Respelled("".join([*pieces, text[done:]]), tuple(edits))


def conflicts(first: str, second: str, *, any_value: bool = True) -> list[tuple[Quantity, Quantity]]:
    """Return pairs of quantities, one from each text, that stand for the same thing and differ.

    Neither has an equal in the other text. They have the same figure with another sign, scale, unit or currency; or,
    with `any_value`, they are exact, and stand between the same words.
    """
    ones, others = Quantities(first), Quantities(second)

    def places(quantity: Quantity, text: str) -> list[object]:
        """Return keys, of which two quantities share one if they stand for the same thing."""
        before, after = _neighbours(quantity, text)
        kind = quantity.unit and ("money" if _is_money(quantity.unit) else quantity.unit.kind.split()[0])
        keys = [(quantity.figure, quantity.hedge, key) for key in (kind, (before[-1:], None), (None, after))]
        return [*keys, (before, after)] if any_value and not quantity.hedge else [*keys]

    unmatched: dict[object, Quantity] = {}
    for one in (one for one in ones if one not in others):
        for key in places(one, first):
            unmatched.setdefault(key, one)
    found = []
    for other in (other for other in others if other not in ones):
        rivals = (unmatched[key] for key in places(other, second) if key in unmatched)
        if rival := next((one for one in rivals if _contradict(one, other)), None):
            found.append((rival, other))
    return found


def _is_money(unit: Unit) -> bool:
    return any(map(unit.is_like, _CURRENCY_SIGNS.values()))


def _quantity(match: re.Match[str]) -> Quantity | None:
    text, (start, end) = match.string, match.span()
    before = text[max(start - _CONTEXT_CHARACTERS, 0) : start]
    if match["code"]:
        return Quantity(start, end, figure := _numeral_value(match["code"]), figure)
    if word := match["ordinal"] or match["twice"]:
        figure = Fraction(word[:-2]) if word[0].isdigit() else _value_in_words(word)
        counted = _ORDINAL if match["ordinal"] else _UNITS["times"]
        return Quantity(start, end, figure, figure, counted, in_digits=word[0].isdigit())
    if match[0].lower() == "one" and _PRONOUN_ONE.search(before):
        return None

    numeral = match["numeral"] or match["decimal_comma"] or ""
    rest = text[match.start("number") + len(numeral) : match.end("number")]
    leading = _numeral_value(numeral) if numeral else Fraction(0)
    figure, value = (_value_in_words(words, leading) for words in (rest.removesuffix(match["scale"] or ""), rest))
    if match["inner_sign"] or match["below_zero"] or (match["sign"] or "+") != "+":
        value = -value
    currency, unit = (_UNITS.get((match[name] or "").lower()) for name in ("currency", "unit"))
    if currency and not (unit and unit.is_like(currency) and unit.size == 1):
        # "$5 days before" is not five days.
        end, unit = match.end("number"), currency
    alternatives = [(value * _SCALES["m"], None)] if match["unit"] == "m" and not currency else []
    is_fall = value > 0 and (_FALL_BEFORE.search(before) or _FALL_AFTER.match(text, end))
    hedge = _HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(text, end)
    is_name = re.match(r"0\d", numeral) or (re.fullmatch(r"\d+\.\d+0", numeral) and _NAME_BEFORE.search(before))
    return Quantity(
        start,
        end,
        value,
        figure,
        unit,
        number=None if is_name and not (unit or match["scale"]) else match.span("number"),
        in_digits=bool(numeral),
        hedge=hedge[0].strip().lower() if hedge else "",
        alternatives=(*alternatives, *([(-value, unit)] if is_fall else [])),
    )


def _numeral_value(numeral: str) -> Fraction:
    if numeral[-1] in _FRACTIONS:
        return int(numeral[:-1].strip() or 0) + _FRACTIONS[numeral[-1]]
    if re.search(r",\d\d?\Z", numeral):
        numeral = numeral.replace(".", "").replace(",", ".")
    return Fraction(re.sub(r"[^\d.]", "", numeral))


def _value_in_words(words: str, leading: Fraction = Fraction(0)) -> Fraction:
    """Add up number words and scales. `leading` is the value of any digits before them."""
    total, group, place = Fraction(0), leading, Fraction(1)
    for word in re.findall("[a-z]+", words.lower()):
        word = word.removesuffix("s")
        if word in _SCALES:
            is_implied = not group and words.lower().startswith("a")
            group = (1 if is_implied else group) * Fraction(_SCALES[word])
            if _SCALES[word] >= 1000:
                total, group = (total + group, Fraction(0)) if group else (total * _SCALES[word], group)
        elif word == "half":
            group += Fraction(1, 2)
        elif word == "point":
            place /= 10
        elif word in _WORDS:
            group += _WORDS[word] * place
            place /= 10 if place < 1 else 1
    return total + group


def _is_same_amount(value: Fraction, unit: Unit | None, other: Fraction, other_unit: Unit | None) -> bool:
    if unit and other_unit and _ORDINAL not in (unit, other_unit):
        return unit.is_like(other_unit) and value * unit.size == other * other_unit.size
    return value == other


def _index_values(quantity: Quantity) -> list[Fraction]:
    sizes = ((value, size) for value, unit in quantity.readings for size in (1, unit.size if unit else 1))
    return list(dict.fromkeys(value * size for value, size in sizes))


def _neighbours(quantity: Quantity, text: str) -> tuple[tuple[str, ...], ...]:
    """Return the two words before a quantity, and the one after it."""
    before = re.findall(r"\w+", text[max(quantity.start - _CONTEXT_CHARACTERS, 0) : quantity.start].lower())
    after = re.findall(r"\w+", text[quantity.end : quantity.end + _CONTEXT_CHARACTERS].lower())
    return tuple(before[-2:]), tuple(after[:1])


def _contradict(one: Quantity, other: Quantity) -> bool:
    """Whether two unequal quantities in the same place cannot both hold. 5 miles may be 8 km, and 2.43M is 2.4M."""
    if one.figure == other.figure:
        return True
    are_comparable = one.unit.is_like(other.unit) if one.unit and other.unit else one.unit == other.unit
    # Small counts are often of a part: where six children play, four do.
    if not are_comparable or not (one.in_digits or other.in_digits):
        return False
    return not (_is_rounding(one, other) or _is_rounding(other, one))


def _is_rounding(short: Quantity, full: Quantity) -> bool:
    """Whether `short` is `full` to fewer places. A whole number with no scale or unit may be an id, and is exact."""
    if not short.figure or not (short.unit or short.value != short.figure or full.value.denominator > 1):
        return False
    step = abs(short.value) / short.figure / next((10**n for n in range(30) if short.figure * 10**n % 1 == 0), 1)
    size = full.unit.size / short.unit.size if short.unit and full.unit else 1
    return 2 * abs(full.value * size - short.value) <= step
