import csv
import io
import sys

import pytest

from framesem.tables.csv_output import csv_writer, valid_json


def written(rows, columns):
    stream = io.StringIO(newline="")
    write = csv_writer(columns, stream)
    for row in rows:
        write(row)
    return list(csv.reader(io.StringIO(stream.getvalue(), newline="")))


@pytest.mark.parametrize(
    "text",
    [
        *("=1+1", "\t=A1", "＝1", "-1+2", "+A1", "-$B$2:B9", "@SUM(A1)", "+ log10 (5)", "-Sheet1!A1", "+[book]a"),
        *("-2+3+cmd|' /C calc'!A0", '+HYPERLINK("a")', "-1\n-NOW()", "+44 20;=1"),
    ],
)
def test_text_never_becomes_a_formula(text):
    assert written([{text: text}], [text]) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize(
    "value",
    [
        *(-1, -0.25, "-5", "-2.5e-3", "-1E+5", "-1,234.50", "-5%", "-$5", "-5 °C", "-", "--", "a = b", 'one,\r"two"\n'),
        *(
            "+44 20 7946 0000",
            "+1 (555) 010-0199 ext. 2",
            "+44(0)20",
            "+44 20 7946 0000 / +44 20 7946 0001",
            "- a point",
            "@sam thanks! See you.",
            "+1 for this",
        ),
    ],
)
def test_numbers_and_other_text_are_unchanged(value):
    assert written([{"cell": value}], ["cell"])[1] == [str(value)]


def test_missing_nested_and_unencodable_values():
    row = {"none": None, "scores": {"é": 0.5}, "odd": "\ud800", "unwanted": 1}
    assert written([row], ["absent", "none", "scores", "odd"])[1] == ["", "", '{"é": 0.5}', "\\ud800"]


def test_nan_is_null_at_any_depth():
    row = {"top": float("nan"), "nested": {"scores": [float("nan"), float("-inf"), 0.1]}, "word": "NaN"}
    assert valid_json(row) == '{"top": null, "nested": {"scores": [null, null, 0.1]}, "word": "NaN"}'
    assert written([row], list(row))[1] == ["", '{"scores": [null, null, 0.1]}', "NaN"]


def test_a_control_character_is_kept_in_a_file_and_never_printed(capsys):
    row = {"cell": "a\x1b[2J\x9b\x07\rb\r\n\tc"}
    assert written([row], ["cell"])[1] == [row["cell"]]
    csv_writer(["cell"], sys.stdout)(row)
    assert capsys.readouterr().out == 'cell\r\n"a\ufffd[2J\ufffd\ufffd\ufffdb\r\n\tc"\r\n'
