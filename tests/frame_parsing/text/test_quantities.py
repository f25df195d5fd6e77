from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frame_parsing.text.quantities import Quantities, conflicts, read_quantities, respell

EQUAL = [
    ("2500", "2,500"),
    ("2 500", "2,500"),
    ("1 234 567 euros", "€1,234,567"),
    ("$1300", "$1,300.00"),
    ("$7.5", "$7.50"),
    ("$1.5 million", "$1,500,000"),
    ("2.4 billion dollars", "$2,400,000,000"),
    ("£1.1m", "1.1 million pounds"),
    ("USD 40k", "$40,000"),
    ("€1.300,50", "1,300.50 euros"),
    ("7,5%", "7.5 per cent"),
    ("1 500 000", "1.5M"),
    ("15,00,000", "15 lakh"),
    ("5m", "5 million"),
    (".5", "0.50"),
    ("2½ hours", "150 minutes"),
    ("half an hour", "30 min"),
    ("5 km", "5,000 metres"),
    ("$0.50", "50 cents"),
    ("−5°C", "minus five degrees Celsius"),
    ("-5 degrees", "5 degrees below zero"),
    ("-$20", "$-20.00"),
    ("60 mph", "sixty miles an hour"),
    ("two thousand five hundred and six", "2,506"),
    ("a hundred thousand", "100k"),
    ("one million two hundred thousand", "1.2 million"),
    ("half a million", "500,000"),
    ("two and a half million", "2.5 million"),
    ("three point one four", "3.14"),
    ("two dozen", "twenty-four"),
    ("twenty-first", "21st"),
    ("1.500.000 euros", "€1.5m"),
    ("2,5 kg", "2,500 g"),
    ("1 1/2 hours", "90 minutes"),
    ("3 x 10^6", "3e6"),
    ("$5 mln", "$5,000,000"),
    ("Rs. 500", "500 rupees"),
    ("1.5 kW", "1,500 watts"),
    ("‑5C", "− 5 °C"),
    ("2:30 pm", "14:30"),
    ("9am", "09:00:00"),
    ("12 am", "0:00"),
    ("2024-03-05", "March 5th, 2024"),
    ("25/03/2024", "25 Mar 2024"),
]
DIFFERENT = [
    ("5 degrees", "-5 degrees"),
    ("5", "minus 5"),
    ("5°C", "5°F"),
    ("$640M", "$640K"),
    ("$640M", "€640M"),
    ("about $640M", "about €640M"),
    ("US$5", "C$5"),
    ("5 mg", "5 g"),
    ("30 days", "30 months"),
    ("48213", "48231"),
    ("48213", "48214"),
    ("5.7%", "7.5%"),
    ("two", "3"),
    ("7:30", "7:45"),
    ("2 500", "2,600"),
    ("3-1", "1-3"),
    ("9 am", "9 pm"),
    ("> 50%", "< 50%"),
    (">50%", "fewer than 50%"),
    ("> 50%", "50%"),
    ("2024-03-05", "2024-05-03"),
    ("1.2.3", "1.3.2"),
    ("5", "‑5"),
    ("5dB", "-5dB"),
    ("-5C", "-5F"),
    ("1e5", "1e-5"),
    ("HK$640", "US$640"),
    ("$640M", "640M SEK"),
    ("100Mbps", "100Gbps"),
    ("5 kWh", "5 MWh"),
    ("1" * 30, "1" * 29 + "2"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It lost -$1.5M, or 3%.", [("-$1.5M", -1_500_000, "dollar"), ("3%", 3, "percent")]),
        ("Pages 5-10", [("5", 5, None), ("10", 10, None)]),
        ("5%-10%", [("5%", 5, "percent"), ("10%", 10, "percent")]),
        ("$5-10 million", [("$5", 5_000_000, "dollar"), ("10 million", 10_000_000, None)]),
        ("iPhone 15 256 GB", [("15", 15, None), ("256 GB", 256, "gigabyte")]),
        ("- 5 men", [("5", 5, None)]),
        ("COVID-19 in 2020-11", [("19", 19, None), ("2020", 2020, None), ("11", 11, None)]),
        ("on 5 May 2020", [("5 May 2020", 2020_05_05, "date"), ("5", 5, None), ("2020", 2020, None)]),
        ("It shuts at 5:30 p.m.", [("5:30 p.m", 17.5, "clock")]),
        ("between one hundred and two hundred", [("one hundred", 100, None), ("two hundred", 200, None)]),
        ("two million and three million", [("two million", 2_000_000, None), ("three million", 3_000_000, None)]),
        ("[12, 18]", [("12", 12, None), ("18", 18, None)]),
        ("in 2020 $5 was a lot", [("2020", 2020, None), ("$5", 5, "dollar")]),
        ("No one sent someone the one I often want.", []),
        ("a 0.25-mile walk", [("0.25-mile", Fraction(1, 4), "inch")]),
    ],
)
def test_each_quantity_has_its_span_value_and_unit(text, expected):
    found = [(text[one.start : one.end], one.value, one.unit and one.unit.kind) for one in read_quantities(text)]
    assert found == expected


@pytest.mark.parametrize(("one", "other"), EQUAL + [pair[::-1] for pair in EQUAL])
def test_equal_quantities_are_spelled_alike_and_do_not_conflict(one, other):
    first, second = f"It was {one} then.", f"It was {other} then."
    assert respell(second, like=first).text == first
    assert not conflicts(first, second)


@pytest.mark.parametrize(("one", "other"), DIFFERENT + [pair[::-1] for pair in DIFFERENT])
def test_different_quantities_keep_their_spelling_and_conflict(one, other):
    first, second = f"It fell to {one} then.", f"It fell to {other} then."
    assert respell(second, like=first).text == second
    assert len(conflicts(first, second)) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Sales changed by -5%.", "Sales fell 5%."),
        ("It has 48 shops.", "It has nearly 50 shops."),
        ("It cost $2,412,000,000.", "It cost $2.4 billion."),
        ("We ran 5 miles.", "We ran 8 km."),
        ("It has 5 to 10 million users.", "It has 5 million to 10 million users."),
        ("He has 2 sons and 3 cats.", "He has 3 cats."),
        ("It opened in 1990.", "It has 40 rooms."),
        ("Revenue (in millions): 640.", "Revenue: $640 million."),
        ("Revenue ($M): 640.", "Revenue was $640,000,000."),
        ("Net income: (1,200).", "Net income: -1,200."),
        ("Profit: -$5M.", "It had a $5M net loss."),
        ("Growth in 2020 -5%.", "Growth in 2020 was -5%."),
        ("It has 1.2 M users.", "It has 1.2 million users."),
        ("It costs €1.500.", "It costs €1,500."),
        ("It costs $10 a month.", "It costs $120 a year."),
        ("It takes 7 to 14 days.", "It takes 1 to 2 weeks."),
        ("> 50% agree.", "More than 50% agree."),
        ("< 50% agree.", "No more than 50% agree."),
        ("Orders > $50 are free.", "Orders under $50 cost $4."),
        ("> 2024 was good.", "2024 was good."),
        ("It went -> 5.", "It went 5."),
        ("Leeds won 3-1 away.", "Leeds won 1-3 away."),
        ("It ended Leeds 3-1 York.", "It ended York 1-3 Leeds."),
        ("He bought 2 500 ml bottles.", "He bought two 500 ml bottles."),
        ("It ran in FY24.", "It ran in FY2024."),
        ("It shipped on 03/05/2024.", "It shipped on 2024-05-03."),
        ("It ends at 2:30.", "It ends at 14:30."),
        ("It ends at about 9 am.", "It ends at about 9:05."),
    ],
)
def test_what_may_be_true_is_no_conflict(first, second):
    assert not conflicts(first, second) and not conflicts(second, first)


@pytest.mark.parametrize(
    ("text", "like", "expected"),
    [
        ("Use Python 3.10.", "Use Python 3.1.", "Use Python 3.10."),
        ("Agent 007", "Agent 7", "Agent 007"),
        ("At 7:30", "Seven of thirty", "At 7:30"),
        ("The third man", "3 men", "The third man"),
        ("It has 2500 seats.", "It cost $2,500.", "It has 2,500 seats."),
        ("It fell 5%.", "It was -5%.", "It fell 5%."),
        ("It takes 7-14 days.", "It takes 2 weeks.", "It takes 7-14 days."),
        ("It has 5-10 million.", "It has 10,000,000.", "It has 5-10 million."),
        ("It has 5,000 users.", "It has 5 K users.", "It has 5,000 users."),
        ("I saw 2 dogs.", "Two dogs and 2 cats", "I saw 2 dogs."),
    ],
)
def test_respelling_changes_no_meaning(text, like, expected):
    assert respell(text, like=like).text == expected


def test_spans_of_a_respelled_text_map_back():
    text = "Pay $1,500,000 to 2 men now."
    respelled = respell(text, like="two for $1.5M")
    assert respelled.text == "Pay $1.5M to two men now."
    spans = [(0, 3), (5, 8), (10, 12), (13, 20), (21, 25)]
    assert [text[slice(*respelled.as_given(span))] for span in spans] == ["Pay", "$1,500,000", "to", "2 men", "now."]


PIECES = [
    *"0125 ,.-$%½:/ekmſİ\n",
    "2024",
    "pm",
    " May ",
    "000",
    "one",
    "a ",
    "half ",
    " million",
    " point ",
    " and ",
    "th",
    "second",
    " hundred",
]


@given(*[st.lists(st.sampled_from(PIECES), max_size=20).map("".join)] * 2)
def test_any_text_agrees_with_itself(text, other):
    quantities = Quantities(text)
    assert all(one in quantities for one in quantities)
    assert respell(text, like=text).text == text and not conflicts(text, text)
    respelled = respell(text, like=other)
    assert respelled.as_given((0, len(respelled.text))) == (0, len(text))
