"""Read the quantities in English text, and compare those of two texts by value.

An encoder sees spellings: to it, 2500 is far from 2,500, and -5 is close to 5. `respell` removes the first kind of
difference before a model reads a pair, and `conflicts` finds the second kind. This file is saved with models, so it
cannot depend on a library such as quantulum3.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise, product

from frame_parsing.records import Span
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.number_words import (
    CLIPPED_SCALES,
    DIGITS,
    MONTHS,
    ORDINALS,
    SCALE_WORDS,
    SCALES,
    SHORT_SCALES,
    TEENS,
    TENS,
    numeral_value,
    value_in_words,
)
from frame_parsing.text.quantity_units import CURRENCY_SIGNS, UNITS, Unit

_ORDINAL, _TIME, _DATE, _VERSION = map(Unit, ["ordinal", "clock", "date", "version"])
# These are no amounts, so each can contradict only its own kind.
_LABELS = (_TIME, _DATE, _VERSION)


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


_SPACE = "[ \n\xa0\u2009\u202f]"
_MINUS = "(?:[-‐‑‒–－]|− ?)"
_SCALE = rf"[ -]{_any_of(SCALE_WORDS)}\b"
_BELOW_100 = rf"(?:{_any_of(TENS)}(?:[ -]{_any_of(DIGITS)})?|{_any_of(DIGITS | TEENS)})\b"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a)[ -]hundred(?:[ -](?:and )?{_BELOW_100}(?![ -]hundred))?|{_BELOW_100})"
_IN_WORDS = (
    rf"(?:(?:{_BELOW_1000}|a){_SCALE}(?: | and (?={_BELOW_100}(?!{_SCALE})))){{0,3}}{_BELOW_1000}"
    rf"(?: point(?: {_any_of(DIGITS)}\b){{1,6}})?|(?:half )?a(?={_SCALE})|half an?(?= (?:hour|day|year|mile)\b)"
)
# Every repeat is bounded, so the time is linear in the text.
_NUMERAL = (
    r"\d{1,3}(?:(?:\.\d{3}){1,9},\d\d?|(?:\.\d{3}){2,9})(?!\.?\d)"  # 1.300,50 and 1.500.000
    r"|[1-9]\d{0,2}(?:(?:,\d\d){0,9}(?:[,'’\xa0\u2009\u202f]\d{3}){1,9}|(?: \d{3}){0,9} 000)(?!\d)(?:\.\d{1,30})?"
    r"|(?:\d{1,30} ?)?[½¼¾]|(?<!/)(?:\d{1,3} )?(?:1/[2348]|2/3|3/[48]|[57]/8)(?![\d/])"
    r"|\d(?:\.\d{1,30})?(?:e[-+]?| ?[x×] ?10\^-?)\d\d?\b|\d{1,30}(?:\.\d{1,30})?|(?<![\w.])\.\d{1,30}"
)
_QUANTITY = re.compile(
    # Not inside a word, a time, a date or a version.
    rf"(?<!\w)(?<!\d[:/.])(?<![a-z]-(?=\d))(?<!\d-\d\d-)"
    r"(?:(?P<time>(?:1[0-2]|0?\d)(?:[:.][0-5]\d)? ?[ap](?:m|\.m\.?)|(?:[01]?\d|2[0-4]):[0-5]\d(?::00)?)|"
    rf"(?P<ordinal>(?:{_any_of(TENS)}-)?{_any_of(ORDINALS)}|\d{{1,9}}(?:st|nd|rd|th))|(?P<twice>twice)|"
    # After a number, a dash makes a range.
    rf"(?P<sign>(?<![\d%)°-])(?<!\d )(?:{_MINUS}|(?<!plus or )minus |negative |\+))?"
    rf"(?:(?P<currency>{_any_of(CURRENCY_SIGNS)}){_SPACE}?(?P<inner_sign>{_MINUS})?)?"
    rf"(?P<number>(?:(?P<decimal_comma>\d{{1,9}},\d\d?(?!,?\d)(?(currency)|(?= ?(?:[%€°]|(?:[kmc][mgl]|euros?)\b))))"
    rf"|(?P<numeral>{_NUMERAL})|{_IN_WORDS})"
    rf"(?: and a half)?(?P<scale>(?:{_SPACE}?-?{_any_of(SCALE_WORDS)}s?\b){{1,2}}|(?<=\d)"
    rf"(?: ?{_any_of(CLIPPED_SCALES)}|(?(currency) ?{_any_of(SHORT_SCALES)}"
    r"|(?:k|(?-i:[MB])|[mb](?= (?:dollar|euro|pound|usd|eur|gbp)))))\b)?)"
    rf"(?:(?:{_SPACE}|-)?(?P<unit>{_any_of(UNITS)})|(?<=\d)(?-i:(?P<degrees>[CF])))?"
    rf"(?P<below_zero> below (?:zero|freezing))?)(?!\w|[:/.]\d|,\d{{3}}|-\d\d-\d)"
    r"|(?P<version>\d{1,9}(?:\.\d{1,9}){2,5})"
    rf"|(?P<code_sign>(?<!\S)(?<!\d ){_MINUS})?(?P<code>{_NUMERAL})",
    re.IGNORECASE | re.ASCII,
)
_MONTH, _DAY = rf"{_any_of(MONTHS)}[a-z]{{0,6}}\.?", r"\d\d?(?:st|nd|rd|th)?"
_WHOLE_DATE = re.compile(
    rf"(?<![\w/.-])(?:[12]\d{{3}}([-/])\d\d\1\d\d(?!\d)|(?:\d\d?([-/.])\d\d?\2|{_DAY}[ -](?:of )?{_MONTH},?[ -]"
    rf"|{_MONTH} {_DAY},? )[12]\d{{3}}\b)",
    re.IGNORECASE | re.ASCII,
)
# "2 500", but not after a name or another number, as in "iPhone 15 256 GB" and "Table 2 500 people".
_SPACED_THOUSANDS = re.compile(
    r"((?:^|[:$€£(] ?|\b(?:[a-z]+|EUR|USD|GBP) ))([1-9]\d{0,2}(?: \d{3}){1,4})(?<! 000)(?! ?\d)", re.MULTILINE
)
_SCORE = re.compile(r"(?<![\w.-])(\d{1,3})[-–](\d{1,3})(?!\w|[-.]\d)")
# After these verbs, "3-1" and "1-3" are the same result.
_RESULT = re.compile(r"\b(?:w[io]n|los[est]|beat|defeat|victory)", re.IGNORECASE)
# A table gives the scale of its figures once: "Revenue (in millions)", "Cost ($M)".
_SCALE_NOTE = re.compile(
    r"(?:\bin |\((?:[$€£]|[A-Z]{3})? ?)((?i:thousand|million|billion))s?\b|(?:[$€£] ?|\([A-Z]{3} )(?i:(k|mn?|bn?))\b"
)
_HEDGE_BEFORE = re.compile(
    r"(?:\b(?:about|above|almost|approx\w*\.?|around|below|circa|close to|least|most|nearly|over|roughly|some|\w+ than"
    r"|under|up to|upwards of|within)|(?<![-=])[~≈<>≤≥]=?)\s?\Z",
    re.IGNORECASE,
)
_HEDGE_AFTER = re.compile(r"\+|-plus| or (?:more|less|fewer|so)\b", re.IGNORECASE)
_MORE = re.compile(r"[>≥+]|above|over|least|more|greater|higher|upwards|plus")
_LESS = re.compile(r"[<≤]|below|under|\bmost|less|fewer|lower|up to|within")
_FALL = (
    r"(?:fell|fall(?:s|en|ing)?|drop\w*|down|declin\w+|decreas\w+|los[est]\w*|deficit|shr[aiu]nk\w*|cut|lower\w*|off"
    r"|sli[dp]\w*|dip\w*|plung\w+|s[au]nk|tumbl\w+|slump\w*|contract(?:ed|ion)|reduc\w+|discount\w*|overdra\w+)"
)
# A number may also be negative in an account's brackets, and after a dash that may as well make a range: "2020 -5%".
_FALL_BEFORE = re.compile(rf"(?:\b{_FALL}(?:(?: \w+){{0,3}} (?:by|of|was|is))?:? |\d {_MINUS})\Z", re.IGNORECASE)
_FALL_AFTER = re.compile(rf"(?: net| annual)? {_FALL}\b| (?:below|less)\b", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"(?:[A-Z]\w*|version|release|section|clause) \Z")
_PRONOUN_ONE = re.compile(r"\b(?:the|no|any|every|some|each|this|that|which|new|old|can|does|do)[ -]\Z", re.IGNORECASE)
_LONE_LETTER = re.compile(r"(?<=\d) ?([kmb])\b(?!/)", re.IGNORECASE)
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
            "007" and "Python 3.10".
        hedge: What makes it inexact, such as "about" or "more than".
        alternatives: What else it may mean. "5m" may be 5 million, and in "fell 5%" the change is -5%.
        in_range: Whether it shares its scale or unit with the other end of a range, as in "5 to 10 km".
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
    in_range: bool = False

    @property
    def readings(self) -> tuple[tuple[Fraction, Unit | None], ...]:
        return ((self.value, self.unit), *self.alternatives)

    @property
    def direction(self) -> int | None:
        """1 for "more than", -1 for "less than", 0 for an exact amount with a unit, and otherwise None."""
        if not self.hedge:
            return 0 if self.unit else None  # "> 2024 was good" is a quotation.
        return 1 if _MORE.search(self.hedge) else -1 if _LESS.search(self.hedge) else None

    def equals(self, other: "Quantity") -> bool:
        """Whether the two can be the same amount. A number without a unit equals that number of any unit."""
        # An encoder understands "more than", but overlooks ">".
        has_sign = self.hedge in ("<", ">") or other.hedge in ("<", ">")
        if has_sign and None not in (directions := {self.direction, other.direction}) and len(directions) > 1:
            return False
        return any(_is_same_amount(*one, *two) for one, two in product(self.readings, other.readings))

    def part_equal_to(self, equal: "Quantity") -> Span | None:
        """Return the span for which an equal quantity's spelling can stand, with no unit or sign gained or lost."""
        in_range = self.in_range or equal.in_range
        if (self.value < 0) != (equal.value < 0) or (in_range and self.value != equal.value):
            return None
        if not (self.number and equal.number):
            is_whole = self.unit == equal.unit in (_ORDINAL, _TIME, _DATE) and self.value == equal.value
            return (self.start, self.end) if is_whole else None
        if in_range:
            return self.number if self.figure == equal.figure else None
        has_same_parts = bool(self.unit) == bool(equal.unit) or self.value != equal.value
        return (self.start, self.end) if has_same_parts else self.number


def read_quantities(text: str) -> list[Quantity]:
    """Return the quantities of a text, in order. A date or "2 500" is one, and so is each of its numbers."""
    found = [quantity for match in _QUANTITY.finditer(text) if (quantity := _quantity(match))]
    for index, (low, high) in enumerate(pairwise(found)):
        # In "5 to 10 million km", the scale and the unit belong to both.
        is_bare = low.number and low.number[1] == low.end and abs(low.value) == low.figure
        if is_bare and high.number and low.figure < high.figure and _RANGE_JOINER.fullmatch(text, low.end, high.start):
            scaled, unit = low.value * abs(high.value) / high.figure, low.unit or high.unit
            if (scaled, unit) != (low.value, low.unit):
                number = low.number if scaled == low.value else None
                found[index] = replace(low, value=scaled, unit=unit, number=number, alternatives=low.readings)
                found[index : index + 2] = (replace(end, in_range=True) for end in (found[index], high))
    if scales := {SCALES[(word or letter).lower()] for word, letter in _SCALE_NOTE.findall(text)}:
        found = [_in_scales(one, scales) if one.number and abs(one.value) == one.figure else one for one in found]
    dates = filter(None, map(_date, _WHOLE_DATE.finditer(text)))
    joined = _SPACED_THOUSANDS.sub(lambda number: number[1] + number[2].replace(" ", "\u202f"), text)
    again = _QUANTITY.finditer(joined) if joined != text else ()
    spaced = (_quantity(match) for match in again if match[0] != text[match.start() : match.end()])
    return sorted([*dates, *filter(None, spaced), *found], key=lambda quantity: quantity.start)


class Quantities:
    """The quantities of a text, indexed by value: `quantity in quantities` costs the same at any length."""

    def __init__(self, text: str) -> None:
        self.text, self._found = text, read_quantities(text)
        self._by_value: dict[Fraction, dict[str, Quantity]] = defaultdict(dict)
        for quantity in self._found:
            for value in _index_values(quantity):
                key = f"{quantity.hedge} {self.spelling(quantity)} {quantity.readings}"
                self._by_value[value].setdefault(key, quantity)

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


def respell(text: str, *, like: str) -> Excerpt:
    """Rewrite each quantity of `text` that `like` has in another spelling, in that spelling.

    >>> respell("It cost $1,500,000.", like="They paid 1.5 million dollars.").text
    'It cost 1.5 million dollars.'
    """
    own = read_quantities(text)
    models = Quantities(like if own else "")
    given, pieces, done, last_end = Excerpt.of(text), [], 0, 0
    for quantity in own:
        parts = ((quantity.part_equal_to(model), model.part_equal_to(quantity)) for model in models.equal_to(quantity))
        spellings = [(span, like[slice(*model)]) for span, model in parts if span and model]
        if quantity.start < last_end or not spellings:
            continue
        last_end = quantity.end  # The numbers of a date go with it.
        if any(text[slice(*span)].lower() == spelling.lower() for span, spelling in spellings):
            continue
        (start, end), spelling = spellings[0]
        is_capitalised = spelling.istitle() and not any(map(str.isdigit, spelling))
        pieces += [given[done:start], given[start:end].rewritten(spelling.lower() if is_capitalised else spelling)]
        done = end
    return Excerpt.join([*pieces, given[done:]]) if pieces else given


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
        same_words = (quantity.value, before, after)
        return [*keys, same_words, (before, after)] if any_value and not quantity.hedge else [*keys, same_words]

    unmatched: dict[object, Quantity] = {}
    for one in (one for one in ones if one not in others):
        for key in places(one, first):
            unmatched.setdefault(key, one)
    found = []
    for other in (other for other in others if other not in ones):
        rivals = (unmatched[key] for key in places(other, second) if key in unmatched)
        if rival := next((one for one in rivals if _contradict(one, other)), None):
            found.append((rival, other))
    return [*found, *_reversed_scores(first, second)] if any_value and not _RESULT.search(second) else found


def _reversed_scores(first: str, second: str) -> Iterator[tuple[Quantity, Quantity]]:
    """Yield "3-1" and "1-3" where they stand between the same words."""
    scores = {score.groups(): score for score in _SCORE.finditer(first)}
    for score in _SCORE.finditer(second):
        if score.groups() not in scores and (rival := scores.get((score[2], score[1]))):
            one, other = (Quantity(*match.span(), Fraction(match[1]), Fraction(match[1])) for match in (rival, score))
            if _neighbours(one, first) == _neighbours(other, second):
                yield one, other


def _is_money(unit: Unit) -> bool:
    return any(map(unit.is_like, CURRENCY_SIGNS.values()))


def _quantity(match: re.Match[str]) -> Quantity | None:
    text, (start, end) = match.string, match.span()
    before = text[max(start - _CONTEXT_CHARACTERS, 0) : start]
    if match["code"]:
        figure = numeral_value(match["code"])
        return Quantity(start, end, -figure if match["code_sign"] else figure, figure)
    if match["version"]:
        figure = Fraction("".join(part.zfill(9) for part in match["version"].split(".")))
        return Quantity(start, end, figure, figure, _VERSION)
    if match["time"]:
        return replace(_time(match), hedge=_hedge(before, text, end))
    if word := match["ordinal"] or match["twice"]:
        figure = Fraction(word[:-2]) if word[0].isdigit() else value_in_words(word)
        counted = _ORDINAL if match["ordinal"] else UNITS["times"]
        return Quantity(start, end, figure, figure, counted, in_digits=word[0].isdigit())
    if match[0].lower() == "one" and _PRONOUN_ONE.search(before):
        return None

    numeral = match["numeral"] or match["decimal_comma"] or ""
    rest = text[match.start("number") + len(numeral) : match.end("number")]
    leading = numeral_value(numeral) if numeral else Fraction(0)
    figure, value = (value_in_words(words, leading) for words in (rest.removesuffix(match["scale"] or ""), rest))
    if match["inner_sign"] or match["below_zero"] or (match["sign"] or "+") != "+":
        value = -value
    currency, unit = (UNITS.get((match[name] or "").lower()) for name in ("currency", "unit"))
    unit = UNITS[f"°{match['degrees'].lower()}"] if match["degrees"] else unit
    if currency and not (unit and unit.is_like(currency) and unit.size == 1):
        # "$5 days before" is not five days.
        end, unit = match.end("number"), currency
    alternatives: list[tuple[Fraction, Unit | None]] = []
    if letter := not currency and _LONE_LETTER.match(text, match.end("number")):
        alternatives += [(value * SCALES[letter[1].lower()], None)]
        alternatives += [(value, UNITS["min"])] if letter[0] == "m" else []
    if unit == UNITS["€"] and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", numeral) and not match["scale"]:
        alternatives.append((value * 1000, unit))
    is_in_brackets = before.endswith("(") and text.startswith(")", end)
    if value > 0 and (is_in_brackets or _FALL_BEFORE.search(before) or _FALL_AFTER.match(text, end)):
        alternatives.append((-value, unit))
    is_name = re.match(r"0\d", numeral) or (re.fullmatch(r"\d+\.\d+0", numeral) and _NAME_BEFORE.search(before))
    return Quantity(
        start,
        end,
        value,
        figure,
        unit,
        number=None if (is_name or letter) and not (unit or match["scale"]) else match.span("number"),
        in_digits=bool(numeral),
        hedge=_hedge(before, text, end),
        alternatives=tuple(alternatives),
    )


def _hedge(before: str, text: str, end: int) -> str:
    found = _HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(text, end)
    return found[0].strip().lower() if found else ""


def _in_scales(quantity: Quantity, scales: Iterable[int]) -> Quantity:
    """Let a figure also stand for thousands or millions. Nothing else can then be respelled as it."""
    scaled = ((value * scale, unit) for value, unit in quantity.readings for scale in scales)
    return replace(quantity, number=None, alternatives=(*quantity.alternatives, *scaled))


def _time(match: re.Match[str]) -> Quantity:
    """Read a time of day as hours. "2:30" may also be 14:30."""
    hour, minute = map(int, [*re.findall(r"\d+", match[0]), 0][:2])
    figure, half = hour + Fraction(minute, 60), re.search("[ap]", match[0].lower())
    value = figure % 12 + 12 * (half[0] == "p") if half else figure
    later = ((value + 12, _TIME),) if not half and hour < 12 and match[0][0] != "0" else ()
    # The last stop of "5 p.m." may end the sentence too.
    end = match.end() - (match[0][-1] == "." and not re.match(r",| [a-z]", match.string[match.end() : match.end() + 2]))
    return Quantity(match.start(), end, value, value, _TIME, alternatives=later)


def _date(match: re.Match[str]) -> Quantity | None:
    """Read a date as the number 20240305. "03/05/2024" is either of two days."""
    name, numbers = re.search(_any_of(MONTHS), match[0].lower()), list(map(int, re.findall(r"\d+", match[0])))
    if name:
        days = [(numbers[1], MONTHS[name[0]], numbers[0])]
    else:
        first, second, third = numbers
        days = [(first, second, third)] if match[1] else [(third, first, second), (third, second, first)]
    values = [Fraction(year * 10_000 + month * 100 + day) for year, month, day in days if month <= 12 and day <= 31]
    if not values:
        return None
    return Quantity(*match.span(), values[0], values[0], _DATE, alternatives=tuple((one, _DATE) for one in values[1:]))


def _is_same_amount(value: Fraction, unit: Unit | None, other: Fraction, other_unit: Unit | None) -> bool:
    if unit and other_unit and _ORDINAL not in (unit, other_unit):
        return unit.is_like(other_unit) and value * unit.size == other * other_unit.size
    return value == other


def _index_values(quantity: Quantity) -> list[Fraction]:
    sizes = ((value, size) for value, unit in quantity.readings for size in (1, unit.size if unit else 1))
    return list(dict.fromkeys(value * size for value, size in sizes))


def _neighbours(quantity: Quantity, text: str) -> tuple[tuple[str, ...], ...]:
    """Return the two words before a quantity and its hedge, and the one after it. In "$5 a month", that is "month"."""
    leading = text[max(quantity.start - _CONTEXT_CHARACTERS, 0) : quantity.start].lower()
    before = re.findall(r"\w+", leading.rstrip().removesuffix(quantity.hedge))
    after = re.findall(r"\w+", text[quantity.end : quantity.end + _CONTEXT_CHARACTERS].lower())
    is_rate = after[:1] in (["a"], ["an"], ["per"], ["each"])
    return tuple(before[-2:]), tuple(after[is_rate:][:1])


def _contradict(one: Quantity, other: Quantity) -> bool:
    """Whether two unequal quantities in the same place cannot both hold. 5 miles may be 8 km, and 2.43M is 2.4M."""
    if one.unit in _LABELS or other.unit in _LABELS:
        return one.unit == other.unit
    if one.figure == other.figure:
        return True
    low, high = sorted([one.value, other.value])
    if not (one.unit or other.unit) and 1900 < high < 2100 and low == high % 100:  # "FY24" and "FY2024"
        return False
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
