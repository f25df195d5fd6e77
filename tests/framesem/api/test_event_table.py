"""The table of events, in Python and as a command, from annotations that were built by hand."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pandas
import pytest

from event_samples import NEWS, annotated
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import perspectives_and_heirs
from framesem import Annotation, FrameParser, InputError, event_table
from framesem.jobs.events import EventOptions, event_rows, shown_table

TEXTS = [annotation.text for annotation in NEWS]
COLUMNS = ["sentence", "verb", "agent", "patient", "negated", "modal", "time", "place", "frame", "score"]
BOUGHT = [TEXTS[0], "buy", "Acme", "Beta", True, "may", "on Monday; at noon", "in Oslo", "Commerce_buy", 0.9]
SPANS = ["verb", "agent", "patient", "third_party", "amount"]
LATER_COLUMNS = ["agent_name", "patient_name", "third_party", "third_party_name", "third_party_role", "amount"]
LATER_COLUMNS += ["status", "said_by", "event_date", *(f"{name}_{side}" for name in SPANS for side in ("start", "end"))]


@pytest.fixture
def parsed(monkeypatch):
    """Every parser now knows the samples and nothing else. This lists the texts that it was asked for."""
    known, asked = {annotation.text: annotation for annotation in NEWS}, []

    def parse(_, texts, **options):
        assert "events" in options["layers"]
        asked.extend(texts := list(texts))
        return [known.get(text, Annotation(text)) for text in texts]

    monkeypatch.setattr(FrameParser, "parse", parse)
    monkeypatch.setattr(FrameParser, "parse_stream", parse)
    return asked


@pytest.fixture
def events(framesem, parsed, tiny_parser_folder):
    pandas.DataFrame({"id": list("abcd"), "body": TEXTS, "time": [1, 2, 3, 4]}).to_csv("news.csv", index=False)
    Path("news.txt").write_text("\n".join(TEXTS))
    return lambda *arguments: framesem("events", "--model", tiny_parser_folder, *arguments)


def test_a_row_for_each_event_but_auxiliaries():
    table = event_table(NEWS)
    assert list(table.columns) == COLUMNS + LATER_COLUMNS and list(table[COLUMNS].iloc[0]) == BOUGHT
    assert list(zip(table.index, table.verb, strict=True)) == [(0, "buy"), (1, "sell"), (3, "fall"), (3, "give up")]
    assert list(table.sentence[3]) == ["Rain fell.", "=Cy gave the lease up."]
    assert list(table.agent.isna()) == [False, False, True, False]


def test_a_noun_has_a_row_only_if_it_has_arguments():
    nouns = [("sale", {"Bo's": "ARG0 seller"}, {"pos": "NOUN"}), ("plan", {}, {"pos": "NOUN"}), ("Stop", {}, {})]
    assert list(event_table(annotated("Bo's sale is the plan. Stop!", nouns)).verb) == ["sale", "stop"]


@pytest.mark.parametrize(
    ("wanted", "verbs"),
    [
        ({"frame": "Commerce_buy"}, ["buy"]),
        ({"frame": "Commerce_buy", "related": True}, ["buy", "sell"]),
        ({"frame": "Getting", "related": True}, ["buy"]),
        ({"frame": ["Commerce_sell", "Killing"]}, ["sell"]),
        ({"verb": ["Sell", "fell", "give_up"]}, ["sell", "fall", "give up"]),
        ({"verb": "buy.01"}, ["buy"]),
        ({"verb": "be"}, []),
        ({"verb": "sell", "frame": "Commerce_buy"}, []),
        ({"min_score": 0.8}, ["buy", "sell"]),
    ],
)
def test_filters(wanted, verbs):
    table = event_table(NEWS, **wanted)
    assert list(table.verb) == verbs and list(table.dtypes) == list(event_table(NEWS).dtypes)


def test_related_frames_go_sideways_and_down_but_not_up():
    found = perspectives_and_heirs("Commerce_buy", Lexicon.load())
    assert found == ["Commerce_goods-transfer", "Commerce_sell", "Renting", "Renting_out"]


def test_a_series_keeps_its_index_and_may_have_gaps(parsed, tiny_parser):
    news = pandas.DataFrame({"text": [TEXTS[1], None, TEXTS[0]], "paper": ["p", "q", "r"]}, index=["x", "y", "z"])
    joined = event_table(news["text"], parser=tiny_parser).join(news["paper"])
    assert joined[["verb", "paper"]].to_dict("split", index=False)["data"] == [["sell", "p"], ["buy", "r"]]
    assert list(event_table(TEXTS[0], parser=tiny_parser)[COLUMNS].iloc[0]) == BOUGHT


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (pandas.DataFrame({"text": TEXTS}), {}, "column of its texts"),
        (replace(NEWS[2], layers=("frames",)), {}, "without the events layer"),
        (NEWS, {"frame": "commerce_bye"}, "Did you mean Commerce_buy"),
        (NEWS, {"related": True}, "no frame"),
        (NEWS, {"date": pandas.Series("2024-03-06", index=list("abcd"))}, "index does not match"),
        (NEWS, {"date": "03/04/2024"}, "day or its month first"),
        (NEWS, {"date": ["2024-03-06"]}, "4 texts but 1 dates"),
        (NEWS, {"min_score": 80}, "less than or equal to 1"),
    ],
)
def test_mistakes(texts, options, cause):
    with pytest.raises(InputError, match=cause):
        event_table(texts, **options)


def test_every_output_has_the_same_rows_after_the_id_columns(events):
    command = "--file", "news.csv", "--text-column", "body"
    lines = [json.loads(line) for line in events(*command, "--json").splitlines()]
    assert list(lines[0]) == ["id", "input_time", *COLUMNS, *LATER_COLUMNS]
    assert list(lines[0].values())[:12] == ["a", "1", *BOUGHT]
    assert [line["id"] for line in lines] == ["a", "b", "d", "d"]
    assert events(*command, "--output", "out.parquet") == "Texts: 4; events: 4\n"
    assert json.loads(pandas.read_parquet("out.parquet").to_json(orient="records")) == lines
    events(*command, "--output", "out.csv")
    printed = events(*command, "--csv")
    assert Path("out.csv").read_bytes().decode("utf-8-sig") == printed
    assert [row["agent"] for row in csv.DictReader(io.StringIO(printed))] == ["Acme", "Bo", "", "'=Cy"]


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_long_cell_is_written_with_its_first_event_only(events, name):
    table = pandas.read_csv("news.csv").assign(html="x" * 3000)
    table.to_csv("pages.csv", index=False)
    events("--file", "pages.csv", "--text-column", "body", "--output", name)
    written = (pandas.read_csv if name == "out.csv" else pandas.read_parquet)(name)
    assert list(written["id"]) == ["a", "b", "d", "d"] and list(written["html"].notna()) == [True, True, True, False]


def test_lines_are_told_apart_by_their_position(events):
    lines = events("--file", "news.txt", "--json", "--frame", "Commerce_buy", "--related", "--verb", "sell")
    assert [(line["text_index"], line["verb"]) for line in map(json.loads, lines.splitlines())] == [(1, "sell")]


def test_for_people(events):
    assert events(TEXTS[1], TEXTS[3], "--min-score", "0.5").splitlines() == [
        "This is the farm that Bo sold.",
        "  verb  agent  patient   status  frame          score",
        "  sell  Bo     the farm  fact    Commerce_sell  0.80",
        "",
        "=Cy gave the lease up.",
        "  verb     agent  status  score",
        "  give up  =Cy    fact    0.70",
    ]
    Path("odd.jsonl").write_text(json.dumps({"id": "\x1b[2J", "text": TEXTS[1]}))
    assert events("--file", "odd.jsonl").startswith("[\\x1b[2J] This is")


@pytest.mark.parametrize(("name", "read"), [("out.csv", pandas.read_csv), ("out.parquet", pandas.read_parquet)])
def test_no_events_make_a_table_with_no_rows(events, name, read):
    events("--file", "news.txt", "--verb", "sing", "--output", name)
    assert read(name).empty and list(read(name).columns) == ["text_index", *COLUMNS, *LATER_COLUMNS]


def test_a_bad_row_stops_the_run_or_keeps_its_place(events, parsed):
    Path("bad.csv").write_text(f"id,text\na,{TEXTS[1]}\nb,one,too many\nc,{TEXTS[0]}\n")
    with pytest.raises(SystemExit, match=r"bad\.csv, row 3: .*--keep-going"):
        events("--file", "bad.csv")
    assert not parsed
    events("--file", "bad.csv", "--keep-going", "--output", "out.csv")
    table = pandas.read_csv("out.csv").fillna("")
    assert (list(table.id), list(table.verb)) == (["a", "b", "c"], ["sell", "", "buy"]) and "row 3" in table.error[1]


@pytest.mark.parametrize(("flags", "asked_again"), [([], TEXTS[2:]), (["--verb", "buy"], TEXTS)])
def test_a_stopped_run_resumes_under_the_same_flags(events, parsed, monkeypatch, flags, asked_again):
    monkeypatch.setattr("framesem.cli.jobs.EventsCommand.rows_at_once", 2)
    command, parse = ("--file", "news.txt", "--output"), FrameParser.parse

    def interrupted(*arguments, **options):
        if parsed:
            raise KeyboardInterrupt
        return parse(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(FrameParser, "parse", interrupted)
        events(*command, "out.csv")
    parsed.clear()
    events(*command, "out.csv", *flags)
    assert parsed == asked_again
    events(*command, "unbroken.csv", *flags)
    assert Path("out.csv").read_bytes() == Path("unbroken.csv").read_bytes()


def test_a_series_of_dates_goes_with_the_texts_by_its_index(parsed, tiny_parser):
    news = pandas.DataFrame({"text": TEXTS[0], "date": pandas.to_datetime(["2024-03-06", None, "2021-01-01"])})
    table = event_table(news["text"][::-1], date=news["date"], parser=tiny_parser)
    # "May be bought on Monday" looks ahead.
    assert table.event_date.fillna("").to_dict() == {2: "2021-01-04T12:00", 1: "", 0: "2024-03-11T12:00"}


@pytest.mark.parametrize(
    ("header", "cells", "flags"),
    [
        ("Date", ["2024-03-06", "2024-03-25"], []),
        ("date", ["06/03/2024", "25/03/2024"], []),
        ("date", ["3/6/24", "3/25/24"], []),
        ("date", ["", "25 March 2024"], ["--date", "March 6, 2024"]),
        ("sent", ["2024-03-06T08:00:00Z", "20240325"], ["--date-column", "Sent"]),
        ("sent", ["06.03.2024", "25.03.2024"], ["--date-column", "2"]),
    ],
)
def test_the_date_of_each_row(events, header, cells, flags):
    pandas.DataFrame({"text": TEXTS[0], header: cells, "status": "new"}).to_csv("dated.csv", index=False)
    lines = list(map(json.loads, events("--file", "dated.csv", "--json", *flags).splitlines()))
    assert [line["event_date"] for line in lines] == ["2024-03-11T12:00", "2024-04-01T12:00"]
    assert (lines[1][header], lines[1]["input_status"], lines[1]["status"]) == (cells[1], "new", "possible")


def test_an_unreadable_date_is_an_error_only_in_a_column_that_was_named(events, caplog):
    pandas.DataFrame({"text": TEXTS[0], "date": ["03/04/2024"]}).to_csv("dated.csv", index=False)
    assert json.loads(events("--file", "dated.csv", "--json"))["event_date"] is None
    assert "row 2: The date '03/04/2024' may have its day or its month first" in caplog.text
    with pytest.raises(SystemExit, match="row 2: The date '03/04/2024'"):
        events("--file", "dated.csv", "--date-column", "date")
    with pytest.raises(SystemExit, match="'day' is not among the columns"):
        events("--file", "dated.csv", "--date-column", "day", "--keep-going")


def test_a_column_is_shown_unless_it_is_hidden():
    (row,) = event_rows(NEWS[1], EventOptions())
    header, cells = shown_table([row | {"new_column": 3}])
    assert header == ["verb", "agent", "patient", "status", "new column", "frame", "score"] and cells[4] == "3"


@pytest.mark.parametrize("day", ["0001-01-01", "0999-12-31", "9999-12-31"])
def test_dates_at_the_ends_of_the_calendar(day):
    left = annotated(f"Date: {day}\nAnn left tomorrow.", [("left", {"tomorrow": "ARGM-TMP time"}, {})])
    expected = {"0001-01-01": "0001-01-02", "0999-12-31": "1000-01-01", "9999-12-31": None}[day]
    assert event_rows(left, EventOptions(), day)[0]["event_date"] == expected
    assert len(event_rows(left, EventOptions())) == 1
