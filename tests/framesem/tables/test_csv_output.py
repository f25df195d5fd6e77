import csv
import io

import pytest

from framesem._tables.csv_output import csv_writer


def written(rows, columns):
    stream = io.StringIO(newline="")
    write = csv_writer(columns, stream)
    for row in rows:
        write(row)
    return list(csv.reader(io.StringIO(stream.getvalue(), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "- a point", "@sam", "\t=A1", "-1+2"])
def test_text_never_becomes_a_formula(text):
    assert written([{text: text}], [text]) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("value", [-1, -0.25, "-1", "-2.5e-3", "a = b", 'one,\r"two"\n'])
def test_numbers_and_other_text_are_unchanged(value):
    assert written([{"cell": value}], ["cell"])[1] == [str(value)]


def test_missing_nested_and_unencodable_values():
    row = {"none": None, "scores": {"é": 0.5}, "odd": "\ud800", "unwanted": 1}
    assert written([row], ["absent", "none", "scores", "odd"])[1] == ["", "", '{"é": 0.5}', "\\ud800"]
