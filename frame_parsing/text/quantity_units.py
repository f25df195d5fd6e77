"""The units and currencies that a quantity may have, by their spellings in lower case."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple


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


def _prefixed(symbol: str, name: str) -> dict[str, int | str]:
    prefixes = enumerate(["", "kilo", "mega", "giga", "tera"])
    return {f"{prefix[:1]}{symbol}|{prefix}{name}": 1000**power for power, prefix in prefixes}


CURRENCY_SIGNS = _units(
    {
        "dollar": "$",
        "dollar US": "us$|usd",
        "dollar Canadian": "c$|ca$|cad",
        "dollar Australian": "a$|au$|aud",
        "dollar Hong Kong": "hk$|hkd",
        "dollar New Zealand": "nz$|nzd",
        "dollar Singapore": "s$|sgd",
        "euro": "€|eur",
        "pound sterling": "£|gbp",
        "¥": "¥",
        "¥ yen": "jpy",
        "¥ yuan": "cny|rmb",
        "rupee": "₹|inr|rs|rs.",
        "franc": "chf",
        "crown": "kr",
        **{f"crown {code}": code for code in ("sek", "nok", "dkk", "czk")},
        "peso": "mx$|mxn",
        "real": "r$|brl",
        "rouble": "₽",
        "won": "₩|krw",
        **{code: code for code in ("aed", "pln", "zar")},
    }
)
UNITS = CURRENCY_SIGNS | _units(
    {
        "dollar": {"dollar(s)|buck(s)": 1, "cent(s)|¢": "0.01"},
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
        "peso": "peso(s)",
        "rouble": "rouble(s)|ruble(s)",
        "percent": {"%|percent|per cent|per-cent|pct": 1, "‰": "0.1"},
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
        "ton": "ton(s)|tonne(s)",
        "acre": "acre(s)",
        "hectare": "hectare(s)",
        "watt": _prefixed("w", "watt(s)"),
        "energy": _prefixed("wh", "watt-hour(s)"),
        "hertz": _prefixed("hz", "hertz"),
        "bit rate": {"kbps": 1, "mbps": 10**3, "gbps": 10**6},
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
        **{f"{size}byte": f"{size[0]}b|{size[0]}ib|{size}byte(s)" for size in ("kilo", "mega", "giga", "tera")},
        "times": "times",
    }
)
