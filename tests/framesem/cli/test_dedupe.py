import csv
import json
from pathlib import Path

import pytest

from framesem import remove_from_index
from framesem.duplicates.index import read_index
from framesem.jobs.loader import Loader

pytestmark = pytest.mark.slow
LOADER = Loader()
QUESTIONS = """id,question
1,How can I learn to cook?
2,Are there cheap flights from Rome to Oslo?
3,
4,How do I learn cooking?
5,Are there cheap flights from Oslo to Rome?
6,how can I  learn to COOK?
7,
"""


def records(printed):
    return [json.loads(line) for line in printed.splitlines()]


@pytest.fixture(autouse=True)
def models_load_once(monkeypatch):
    monkeypatch.setattr("framesem.cli.jobs.command.loader_of", lambda _: LOADER)


def test_a_list_is_grouped_by_meaning(framesem):
    Path("list.csv").write_text(QUESTIONS)
    rows = records(framesem("dedupe", "list.csv", "--json"))
    assert [(row["id"], row["group"], row["group_size"]) for row in rows] == [
        *(("1", 1, 3), ("2", 2, 1), ("3", 3, 1), ("4", 1, 3), ("5", 4, 1), ("6", 1, 3), ("7", 5, 1))
    ]
    assert rows[3]["duplicate_of"] == rows[0]["question"] and 0.5 < rows[3]["score"] < rows[5]["score"] == 1
    assert [row["kept_id"] for row in rows] == list("1231517")
    assert "Rows: 7; kept: 5; duplicates: 2; groups: 5, of which 1 with several rows" in framesem.stderr


def test_rows_are_looked_up_in_another_list(framesem):
    Path("list.csv").write_text(QUESTIONS + "8,a,b\n")
    Path("faq.csv").write_text("Question,Answer\nWhy is the sky blue?,Air.\nHow can I learn to cook?,Practise.\n")
    rows = records(framesem("dedupe", "list.csv", "--against", "faq.csv", "--json", "--keep-going"))
    assert [row["match_Answer"] for row in rows[:7]] == ["Practise.", None, None, "Practise.", None, "Practise.", None]
    assert "row 9" in rows[7]["error"] and "with a match: 3" in framesem.stderr


def test_only_the_kept_rows_are_written_and_the_bad_ones(framesem):
    Path("list.csv").write_text(QUESTIONS + "8,a,b\n")
    summary = framesem("dedupe", "list.csv", "--kept-only", "--keep-going", "--output", "kept.csv")
    rows = list(csv.DictReader(Path("kept.csv").read_text("utf-8-sig").splitlines()))
    assert [row["id"] for row in rows] == list("123578") and rows[-1]["error"] and "kept: 5" in summary
    Path("copy.txt").write_text("How can I learn to cook?\n")
    Path("list.csv").write_text(QUESTIONS)
    framesem("dedupe", "copy.txt", "--against", "list.csv", "--kept-only", "--output", "none.csv")
    assert Path("none.csv").read_text("utf-8-sig").splitlines() == ["text,match,score,match_id,match_question"]


def test_a_kept_row_goes_by_the_chosen_column_or_its_number(framesem):
    Path("list.csv").write_text("Ref,text\nA,Why?\nB,Café\nC,cafe\u0301\n", "utf-8")
    for flags, ids in [([], [1, 2, 2]), (["--id-column", "ref"], ["A", "B", "B"])]:
        assert [row["kept_id"] for row in records(framesem("dedupe", "list.csv", "--json", *flags))] == ids
    assert records(framesem("dedupe", "list.csv", "--json"))[2]["score"] == 1
    with pytest.raises(SystemExit, match=r"list\.csv: The id column 'no' is not among the columns 'Ref', 'text'"):
        framesem("dedupe", "list.csv", "--id-column", "no")


def test_tomorrows_rows_meet_todays_in_an_index(framesem):
    Path("old.csv").write_text("id,question\nA,Why is the sky blue?\nB,How can I learn to cook?\n")
    Path("new.csv").write_text("id,question\nC,How do I learn cooking?\nD,Where is my parcel?\n")
    framesem("dedupe", "old.csv", "--index", "all.index", "--index-only")
    Path("old.csv").unlink()
    saved = Path("all.index").read_bytes()
    rows = records(framesem("dedupe", "new.csv", "--against", "all.index", "--json"))
    assert [row["match_id"] for row in rows] == ["B", None] and Path("all.index").read_bytes() == saved

    rows = records(framesem("dedupe", "new.csv", "--index", "all.index", "--json"))
    assert [(row["group"], row["kept"], row["kept_id"]) for row in rows] == [(2, False, "B"), (3, True, "D")]
    assert "Rows in the index: 4; new: 2" in framesem.stderr
    shown = framesem("dedupe", "new.csv", "--index", "all.index")
    assert shown == "Group 2, keeping B\n  How can I learn to cook?  (in the index)\n  How do I learn cooking?\n"
    assert "Rows in the index: 4; new: 0" in framesem.stderr


def test_an_index_is_read_once_for_a_lookup(framesem, monkeypatch):
    Path("list.txt").write_text("Why is the sky blue?\n")
    framesem("dedupe", "list.txt", "--index", "all.index", "--index-only")
    reads = []
    monkeypatch.setattr("framesem.duplicates.finder.read_index", lambda path: reads.append(path) or read_index(path))
    assert records(framesem("dedupe", "list.txt", "--against", "all.index", "--json"))[0]["score"] == 1
    assert len(reads) == 1


def test_a_customers_row_is_removed_from_an_index(framesem):
    Path("old.csv").write_text("id,question\nA,Why is the sky blue?\nB,My name is Ottoline.\n")
    framesem("dedupe", "old.csv", "--index", "all.index", "--index-only")
    assert b"Ottoline" in Path("all.index").read_bytes()
    with pytest.raises(SystemExit, match="has no row with the id C"):
        framesem("dedupe", "--index", "all.index", "--remove", "B", "C")
    assert b"Ottoline" not in Path("all.index").read_bytes()
    assert remove_from_index("all.index", "A").removed == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--index", "list.csv"], "list.csv is not an index"),
        (["--index", "a.csv", "--output", "a.csv"], "would overwrite --index"),
        (["--index", "no/a.index"], "its folder does not exist"),
        (["--index-only"], "needs --index"),
        (["--against", "other.csv"], "among 'id', 'body'. Choose with --against-column"),
    ],
)
def test_a_mistake_is_named_and_harms_nothing(framesem, flags, cause):
    Path("list.csv").write_text(QUESTIONS)
    Path("other.csv").write_text("id,body\n1,Why?\n")
    with pytest.raises(SystemExit, match=cause):
        framesem("dedupe", "list.csv", *flags)
    assert Path("list.csv").read_text() == QUESTIONS and len(list(Path().iterdir())) == 2
