import csv
import gzip
import io
import json
import re
import subprocess
import sys
import tracemalloc

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from framesem.tables.examples import read_examples
from modeling_frames.errors import InputError

HEADER = ["id", "sentence1", "sentence2", "label"]
ROWS = [
    ["1", 'She said "go", then left; fine.', "NA", "1"],
    ["2", "007", "null", "0"],
    ["3", "Two\nlines", "", "0"],
    ["4", "=café", " a\ttab", "1"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FUZZ = settings(
    max_examples=40, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def workbook(**sheets):
    book, stored = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stored)
    return stored.getvalue()


def parquet():
    stored = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), stored)
    return stored.getvalue()


FILES = {
    "commas.csv": delimited(),
    "semicolons.CSV": delimited(delimiter=";"),
    "tabs.csv": delimited(delimiter="\t"),
    "quoted.tsv": delimited(delimiter="\t", quoting=csv.QUOTE_ALL),
    "windows.csv": b"\xef\xbb\xbf" + delimited(lineterminator="\n").replace(b"\n", b"\r\n"),
    "old_mac.csv": delimited(lineterminator="\n").replace(b"\n", b"\r"),
    "title.csv": delimited([["Pairs, for review", "", "", ""], ["Saved", "May"], [], HEADER, *ROWS]),
    "sep_line.csv": b"sep=;\n" + delimited(delimiter=";"),
    "empty_rows.csv": delimited([[], HEADER, ROWS[0], [""] * 4, [" "], *ROWS[1:], []]),
    "spare_separator.csv": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "capitals.csv": delimited([["ID", " Sentence 1", "SENTENCE_2 ", "Label"], *ROWS], quoting=csv.QUOTE_ALL),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "lines.json": "\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "array.json": json.dumps(RECORDS, indent=2).encode(),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}).encode(),
    "by_column.json": json.dumps({name: dict(enumerate(row[name] for row in RECORDS)) for name in HEADER}).encode(),
    "table.parquet": parquet(),
    "book.xlsx": workbook(notes=[["Read me"]], pairs=[["Pairs"], [], HEADER, ROWS[0], [], *ROWS[1:]]),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, pairs=None, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_examples(tmp_path / name, pairs=pairs, allows_empty=True, **options))

    return read


def cells(examples):
    return [[example.text, example.text_pair, example.label] for example in examples]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("route", ["file", "gzip", "standard input"])
def test_every_format_gives_the_same_rows(name, route, read, monkeypatch):
    if route == "standard input":
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[name])))
        examples = read_examples("-", pairs=None)
    else:
        examples = read(f"{name}.gz", gzip.compress(FILES[name])) if route == "gzip" else read(name, FILES[name])
    assert cells(examples) == [row[1:] for row in ROWS]


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("title.csv", [5, 6, 7, 8]),
        ("lines.jsonl", [1, 3, 5, 7]),
        ("array.json", [1, 2, 3, 4]),
        ("book.xlsx", [4, 6, 7, 8]),
    ],
)
def test_rows_are_numbered_as_the_user_sees_them(name, numbers, read, tmp_path):
    assert [example.where for example in read(name, FILES[name])] == [f"{tmp_path / name}, row {n}" for n in numbers]


@pytest.mark.parametrize(
    "rows",
    [
        [['"Go," she said.', "b"], ['"Whole."', "d"]],
        [['"Never closed', "b"], ["c", "d"]],
        [['"Opened here', "b"], ['closed here"', "d"]],
        [['"Opened here', 'closed here"'], ["c", "d"]],
        [['"Whole."', "b"], *[["c", "d"]] * 2000, ['"Late," he said.', "f"]],
    ],
)
def test_stray_quotes_in_tsv_are_text(rows, read):
    content = "\n".join(map("\t".join, [["text", "text_pair"], *rows]))
    assert [[example.text, example.text_pair] for example in read("stray.tsv", content)] == rows


def test_spaces_after_separators_are_layout_if_the_header_has_them(read):
    assert cells(read("typed.csv", 'text, text_pair, label\na, "b, c", yes\n')) == [["a", "b, c", "yes"]]


def test_a_table_of_one_column_keeps_its_commas_and_empty_cells(read):
    examples = read("one.csv", 'text\nWell, yes; no\n""\n\n"Two\nlines"\n')
    assert [example.text for example in examples] == ["Well, yes; no", "", "Two\nlines"]


def test_a_long_cell_is_read_whole(read):
    assert read("long.csv", f"id,text\n1,{'a' * 200_000}\n")[0].text == "a" * 200_000


def test_unnamed_and_repeated_columns_keep_their_cells(read):
    assert read("joined.csv", ",id,text,id\n0,7,a,8\n")[0].row == {
        "column 1": "0",
        "id": "7",
        "text": "a",
        "id (column 4)": "8",
    }


def test_skipped_titles_and_sheets_are_reported(read, caplog):
    examples = read("two.xlsx", workbook(train=[["Title"], ["text"], [42], [True]], test=[["text"], ["b"]]))
    assert [example.text for example in examples] == ["42", "TRUE"]
    assert "only the sheet 'train', and not 'test'" in caplog.text
    assert "header is in row 2" in caplog.text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["excel.csv", "excel.txt", "excel.csv.gz"])
def test_excels_encodings(encoding, name, read, caplog):
    content = ("text\tlabel\r\n" + "a\t0\r\n" * 9000 + "It’s a café\t1\r\n").encode(encoding)
    assert read(name, gzip.compress(content) if name.endswith(".gz") else content)[-1].text == "It’s a café"
    assert ("read as cp1252" in caplog.text) == (encoding == "cp1252")


def test_an_encoding_that_a_text_mentions_is_not_the_files(read):
    assert read("a.csv", "text\ncharset=cp1252 café\n")[0].text == "charset=cp1252 café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_start_of_a_large_file_tells_its_encoding(encoding, read, monkeypatch):
    monkeypatch.setattr("framesem.tables.input_files._BYTES_SAMPLED", 20)
    assert read("a.csv", ("text\r\n" + "été\r\n" * 9).encode(encoding))[-1].text == "été"


def test_any_other_encoding_can_be_named(read):
    assert read("mac.csv", "text\ncafé\n".encode("mac_roman"), encoding="mac_roman")[0].text == "café"


@FUZZ
@given(text=st.text() | st.text("Ã©â€™¤ é+-\x00\x1b"))
def test_utf8_is_never_taken_for_another_encoding(text, read):
    assert read("any.jsonl", json.dumps({"text": text}, ensure_ascii=False))[0].text == text


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(InputError, match="'ansi-ish', given as --encoding"):
        read("a.csv", "text\na\n", encoding="ansi-ish")


BAD_FILES = [
    ("long_row.csv", "text,label\na,1\nb, c,\nd,0\n", "row 3: Expected 2 cells but found 3"),
    ("short_row.tsv", "text\ttext_pair\tlabel\na\t1\n", "row 2: Expected 3 cells but found 2"),
    ("open_quote.csv", 'text,label\na,1\n"b,0\nc,1\n', "row 3: A cell starts with a double quote"),
    ("joined.csv", "text,label\na,1\ntext,label\n", "row 3: This row repeats the header"),
    (
        "data_says_text.csv",
        "id,kind\n1,image\n2,text\n3,sound\n",
        "no text column with a usual name among 'id', 'kind'",
    ),
    ("late_byte.csv", b"text\n" + b"a\n" * 9000 + b"\x81\n", "line 9002: This is not utf-8"),
    ("empty.csv", "", "has no rows"),
    ("header.csv", "text,label\n", "a header but no rows"),
    ("cut.jsonl", '{"text": "a"}\n{"text": "b\n', "line 2: Invalid JSON"),
    ("comma.json", '[\n{"text": "a"},\n]', "Invalid JSON"),
    ("deep.json", "[" * 100_000, "too deep"),
    ("strings.json", '["a"]', "row 1: Expected an object"),
    ("uneven.json", '{"text": ["a", "b"], "label": [1]}', "columns that all have the same rows"),
    ("cut.csv.gz", gzip.compress(delimited())[:-12], "gzip data is damaged"),
    ("cut.parquet", parquet()[:-12], "not a Parquet file"),
    ("renamed.xlsx", delimited(), "not an xlsx file"),
    ("old.xls", b"\xd0\xcf\x11\xe0", "Save it as CSV"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD_FILES, ids=[name for name, *_ in BAD_FILES])
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(name, content, cause, read):
    with pytest.raises(InputError, match=rf"\A.*{re.escape(name)}.*{re.escape(cause)}.*\Z"):
        read(name, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.csv: No such file"):
        list(read_examples(tmp_path / "absent.csv", pairs=None))


@FUZZ
@given(
    rows=st.lists(st.lists(st.text('ab ,;"\t\n'), min_size=2, max_size=2), min_size=1), separator=st.sampled_from(",;")
)
def test_what_the_csv_module_writes_is_read_back(rows, separator, read):
    numbered = [[*row, str(number)] for number, row in enumerate(rows)]
    assert cells(read("any.csv", delimited([HEADER[1:], *numbered], delimiter=separator))) == numbered


@FUZZ
@given(
    name=st.sampled_from(list(FILES)), start=st.integers(0, 400), length=st.integers(0, 9), patch=st.binary(max_size=4)
)
def test_damage_gives_rows_or_one_line(name, start, length, patch, read):
    try:
        examples = read(name, FILES[name][:start] + patch + FILES[name][start + length :])
    except InputError as error:
        assert name in str(error) and "\n" not in str(error)
    else:
        assert examples and all(isinstance(example.text, str) for example in examples)


@pytest.mark.parametrize(
    ("name", "header", "line"), [("a.tsv", "id\ttext\n", '1\t"%s"\n'), ("a.jsonl", "", '{"text": "%s"}\n')]
)
def test_a_file_is_not_held_in_memory(name, header, line, tmp_path):
    (tmp_path / name).write_text(header + line % ("word " * 100) * 10_000)
    tracemalloc.start()
    count = sum(1 for _ in read_examples(tmp_path / name, pairs=False, encoding="utf-8"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 10_000
    assert peak < (tmp_path / name).stat().st_size / 3


def test_the_reader_imports_no_heavy_library():
    script = "import sys, framesem.tables.labels, framesem.tables.csv_output; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers", "datasets", "pyarrow", "openpyxl"} & set(modules)
