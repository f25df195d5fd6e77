"""The page from news to a table, as written, with the bundled parser."""

import re
import shlex
from pathlib import Path

import pandas
import pytest

PAGE = (Path(__file__).parents[1] / "docs/who-did-what.md").read_text(encoding="utf-8")
NEWS = """id,date,text
n1,2024-03-06,Acme bought a mill yesterday. It did not close the shop.
n2,2024-03-07,The bakery was sold in 2019.
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def without_scores(text):
    return re.sub(r"\d\.\d\d", "", text)


@pytest.mark.slow
def test_the_page(framesem, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    Path("news.csv").write_text(NEWS)
    printed = [framesem(*shlex.split(line)[1:]) for line in "".join(blocks("sh")).splitlines()]
    assert without_scores(printed[0]) == without_scores(*blocks("text"))
    deals = pandas.read_csv("deals.csv")[["id", "verb", "patient", "event_date"]]
    assert deals.to_numpy().tolist() == [["n1", "buy", "a mill", "2024-03-05"], ["n2", "sell", "The bakery", "2019"]]

    exec(*blocks("python"), names := {})
    assert list(names["events"].verb) == list(pandas.read_csv("events.csv").verb)
    assert dict(zip(names["events"].verb, names["events"].status, strict=True))["close"] == "denied"
