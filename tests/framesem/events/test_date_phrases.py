"""Dates and times in English. Each expected day was read off a calendar."""

from datetime import date, datetime

import pytest
from hypothesis import given, strategies

from framesem import InputError
from framesem.events.date_phrases import is_date, iso_date, iso_time, read_date

WEDNESDAY = date(2024, 3, 6)


@pytest.mark.parametrize(
    ("phrase", "past", "future"),
    [
        ("on Monday", "2024-03-04", "2024-03-11"),
        ("on Wednesday", "2024-03-06", "2024-03-13"),
        ("last Wednesday", "2024-02-28", "2024-02-28"),
        ("on Friday last week", "2024-03-01", "2024-03-01"),
        ("at 9:14 on Tuesday morning", "2024-03-05", "2024-03-12"),
        ("yesterday", "2024-03-05", "2024-03-05"),
        ("the day after tomorrow", "2024-03-08", "2024-03-08"),
        ("in May", "2023-05", "2024-05"),
        ("in March", "2024-03", "2024-03"),
        ("last March", "2023-03", "2023-03"),
        ("in January last year", "2023-01", "2023-01"),
        ("on Sept. 25", "2023-09-25", "2024-09-25"),
        ("on the 3rd of March", "2024-03-03", "2024-03-03"),
        ("on 5 March last year", "2023-03-05", "2023-03-05"),
        ("on March 5 next year", "2025-03-05", "2025-03-05"),
        ("last week of June", "2023-06", "2024-06"),
        ("on the last Friday in June", "2023-06", "2024-06"),
        ("last week of the trial", None, None),
        ("earlier this week", "2024-W10", "2024-W10"),
        ("last month", "2024-02", "2024-02"),
        ("three years ago", "2021", "2021"),
        ("in two days", None, "2024-03-08"),
        ("after Monday", None, None),
        ("some days ago", None, None),
        ("on 30 February", None, None),
        ("on 03/04/2024", None, None),
    ],
)
def test_a_relative_date_follows_the_tense_and_needs_the_documents_date(phrase, past, future):
    assert [iso_date(phrase, WEDNESDAY, is_ahead=is_ahead) for is_ahead in (False, True)] == [past, future]
    assert iso_date(phrase, None, is_ahead=False) is None


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("in late 2019", "2019"), ("in May 2021", "2021-05"), ("on Friday, May 7th, 2021", "2021-05-07")],
)
def test_a_whole_date_needs_no_other(phrase, expected):
    assert iso_date(phrase, None, is_ahead=False) == iso_date(phrase, WEDNESDAY, is_ahead=True) == expected


def test_the_next_day_counts_from_the_last_one_named():
    phrases = ["the next day", "that night", "two days earlier"]
    found = [iso_date(phrase, WEDNESDAY, is_ahead=False, last_day=date(2020, 2, 28)) for phrase in phrases]
    assert found == ["2020-02-29", "2020-02-28", "2020-02-26"]


def test_times_of_day():
    phrases = ["at 9:14", "at 8.40 p.m.", "at noon", "09:14:22", "at 25:61", "in the afternoon"]
    assert list(map(iso_time, phrases)) == ["T09:14", "T20:40", "T12:00", "T09:14:22", None, None]


def test_names_and_counts_are_no_dates():
    assert is_date("by Friday") and not any(map(is_date, ["by 2000 votes", "from May Chen", "at Sun Labs"]))


@given(strategies.dates(date(1900, 1, 1), date(2099, 1, 1)))
def test_a_documents_date_in_any_spelling(day):
    spellings = [day, datetime(*day.timetuple()[:3], 23), *map(day.strftime, ["%d %b %Y", "%B %d, %Y", "%d.%m.%Y"])]
    assert {read_date(spelling) for spelling in spellings} == {day}


@pytest.mark.parametrize(("given", "cause"), [("May 2024", "lacks its day"), ("soon", "Cannot read"), (7, "lacks")])
def test_a_documents_date_must_name_one_day(given, cause):
    with pytest.raises(InputError, match=cause):
        read_date(given)


@pytest.mark.parametrize("spelling", ["03/04/2024", "Wed 03/04/2024", "09:14 03-04-2024"])
def test_a_date_that_may_be_read_two_ways_needs_its_order(spelling):
    assert [read_date(spelling, day_first=first) for first in (True, False)] == [date(2024, 4, 3), date(2024, 3, 4)]
    with pytest.raises(InputError, match="day or its month first"):
        read_date(spelling)
