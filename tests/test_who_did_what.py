"""The page from news to a table, as written, with the bundled parser."""

import re
import shlex
from pathlib import Path

import pandas
import pytest

PAGE = (Path(__file__).parents[1] / "docs/who-did-what.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def without_scores(text):
    return re.sub(r"\d\.\d\d", "", text)


@pytest.mark.slow
def test_the_page(framesem, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    Path("news.csv").write_text(*blocks("csv"))
    printed = [framesem(*shlex.split(line)[1:]) for line in "".join(blocks("sh")).splitlines()]
    assert without_scores(printed[0]).startswith(without_scores(*blocks("text")).removesuffix("...\n"))
    deals = pandas.read_csv("deals.csv")[["id", "verb", "patient"]]
    assert deals.to_numpy().tolist() == [["n1", "buy", "a mill"], ["n2", "sell", "The bakery"]]

    exec(*blocks("python"), names := {})
    assert list(names["events"].verb) == list(pandas.read_csv("events.csv").verb)
    assert {"buy", "sell", "refuse"} <= set(names["happened"].verb) <= set(names["events"].verb) - {"close", "approve"}
