"""Files that look like something else: each gives its right rows, or a message."""

import io
import sys
import zipfile
from datetime import date, datetime, timedelta

import openpyxl
import pytest

from framesem.tables.bad_rows import BadRow
from framesem.tables.examples import Columns, example_rows, read_examples, text_rows
from framesem.tables.question_files import question_rows, read_questions
from modeling_frames.errors import InputError

READERS = {
    "texts": text_rows,
    "pairs": lambda path: example_rows(path, pairs=None),
    "questions": question_rows,
}


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        content = content.encode() if isinstance(content, str) else content
        if name == "-":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
        else:
            (tmp_path / name).write_bytes(content)
        return name

    return save


def texts(rows):
    return [str(row.error) if isinstance(row, BadRow) else row.text for row in rows]


def workbook(*rows):
    """A cell is a value, or a value and its number format."""
    book, stored = openpyxl.Workbook(), io.BytesIO()
    for number, row in enumerate(rows, 1):
        for column, given in enumerate(row, 1):
            value, *number_format = given if isinstance(given, tuple) else [given]
            cell = book.active.cell(number, column, value)
            if number_format:
                (cell.number_format,) = number_format
    book.save(stored)
    return stored.getvalue()


def docx():
    with zipfile.ZipFile(stored := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w:document>text</w:document>")
    return stored.getvalue()


@pytest.mark.parametrize(
    "title", ["Question\n\n", "Question\n", "Question,\n,\n", "Text\nSaved in May\n\n", '"Sentence"\r\n\r\n']
)
def test_a_title_may_be_the_name_of_a_column(save, title):
    assert texts(text_rows(save("a.csv", f"{title}id,question\n1,How do I pay?\n"))) == ["How do I pay?"]


def test_so_may_that_of_a_sheet_or_a_quiz(save):
    assert texts(text_rows(save("a.xlsx", workbook(["Text", "May"], [], ["id", "text", "by"], [1, "a", "b"])))) == ["a"]
    (row,) = read_questions(save("a.csv", "Questions\n\npassage,question,choices\np,q,a|b\n"))
    assert row.texts == ["p", "q", "a", "b"]


def test_such_a_title_does_not_stand_in_for_an_unusual_header(save):
    with pytest.raises(InputError, match=r"among 'id', 'body'\. Choose with --text-column"):
        list(text_rows(save("a.csv", "Question\n\nid,body\n1,How do I pay?\n")))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("text\n\nWell, yes\nNo\n", ["Well, yes", "No"]),
        ("text\nWell, yes\nNo, thanks\n", ["Well, yes", "No, thanks"]),
        (",text\n0,question\n1,b\n", ["question", "b"]),
    ],
)
def test_a_header_of_one_name_is_no_title(save, content, expected):
    assert texts(text_rows(save("a.csv", content))) == expected


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ((0.5, "0%"), "50%"),
        ((datetime(2024, 7, 4), "d-mmm"), "4-Jul"),
        ((2.5, '"$"#,##0.00'), "$2.50"),
        ((2.5, '_("$"* #,##0.00_)'), "$2.50"),
        ((-1234.5, "#,##0_);[Red](#,##0)"), "(1,235)"),
        ((-3, "#,##0.00\\ [$€-407]"), "-3.00 €"),
        ((7, "00000"), "00007"),
        ((12345678, "000-00-0000"), "012-34-5678"),
        ((1500, '#,##0,"K"'), "1500"),
        ((datetime(2024, 7, 4, 15, 5), "[$-409]mmmm\\ d, yyyy h:mm AM/PM;@"), "July 4, 2024 3:05 PM"),
        ((0.5, "# ?/?"), "1/2"),
        ((timedelta(hours=30), "[h]:mm"), "30:00"),
        ((date(2024, 7, 4), "mm-dd-yy"), "2024-07-04"),
        (0.1 + 0.2, "0.3"),
        (123456789012345, "123456789012345"),
    ],
)
def test_a_text_is_what_the_sheet_shows(save, cell, shown):
    (row,) = text_rows(save("a.xlsx", workbook(["text"], [cell])))
    assert row.text == str(row.row["text"]) == shown
    (row,) = read_questions(
        save("a.xlsx", workbook(["story", "question", "A", "B", "answer"], [cell, cell, "x", cell, cell]))
    )
    assert (row.texts, row.label) == ([shown, shown, "x", shown], 1)


def test_ids_and_labels_are_not_rounded_and_codes_keep_their_zeros(save):
    header = ["id", "large", "zip", "invoice", "day", "text", "label"]
    cells = [(1234, "#,##0"), (123456789012345, "0.00E+00"), (7, "00000"), (7, '"INV-"0000')]
    cells += [(datetime(2024, 7, 4), "d-mmm"), "a", (3.456, "0.0")]
    (row,) = read_examples(save("a.xlsx", workbook(header, cells)), pairs=False)
    assert list(row.row.values()) == [1234, 123456789012345, "00007", "INV-0007", datetime(2024, 7, 4), "a", 3.456]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('id\ttext\r\n1\t"Well, café"\r\n', "utf-16"),
        ('Tickets\t\r\n\t\r\nid\ttext\r\n1\t"Well, café"\r\n', "utf-16"),
        ('Text\r\n"Well, café"\r\n', "utf-16"),
        ('id\ttext\r\n1\t"Well, café"\r\n', "cp1252"),
        ('id,text\n1,"Well, café"\n', "utf-8"),
        ('{"text": "Well, café"}\n', "utf-8"),
    ],
)
def test_a_table_in_a_txt_file_is_read_as_one(save, content, encoding):
    assert texts(text_rows(save("a.txt", content.encode(encoding)))) == ["Well, café"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", ["a.txt", "-"])
def test_prose_stays_a_text_a_line(save, name, encoding, caplog):
    lines = ["\tSorry, question", "It costs 1,000"]
    assert texts(text_rows(save(name, "\r\n".join(lines).encode(encoding)))) == lines
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "content"), [("-", b"id,text\n1,a\n"), ("a.txt", "id\tbody\n1\ta\n".encode("utf-16"))]
)
def test_a_table_that_needs_its_column_named_says_so(save, name, content):
    with pytest.raises(InputError, match="--against-column"):
        list(text_rows(save(name, content), columns=Columns(text_flag="--against-column")))


def test_lines_with_tabs_get_one_warning(save, caplog):
    assert texts(text_rows(save("a.txt", "0\tb\n1\ta\n"))) == ["0\tb", "1\ta"]
    assert caplog.text.count("For a table, give --text-column") == 1


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.4\n1 0 obj\n", "a PDF"),
        ("a.csv", b"%PDF-1.4\n1 0 obj\n", "a PDF"),
        ("-", b"%PDF-1.4\n1 0 obj\n", "a PDF"),
        ("a.docx", docx(), "such as a .docx"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1", "Office document"),
        ("a.rtf", b"{\\rtf1\\ansi text}", "RTF"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("a.txt", "Hi.\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("a.csv", "text\ncafé\n".encode("utf-16-be"), "UTF-16 with no byte-order mark"),
        ("-", "Hi.\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_refused_by_name(save, reader, name, content, cause):
    with pytest.raises(InputError, match=f"^{'standard input' if name == '-' else name}: .*{cause}"):
        list(READERS[reader](save(name, content)))


def test_utf16_with_no_mark_can_be_named(save):
    assert texts(text_rows(save("a.txt", "Hi.\n".encode("utf-16-le")), encoding="utf-16-le")) == ["Hi."]


def test_a_stray_quote_in_one_column_leaves_the_other_rows_quoted(save):
    content = 'text\n"Well, ""yes"""\n"Hamlet" is by whom?\n"Two\nlines"\n"Never closed\nLast\n'
    expected = ['Well, "yes"', '"Hamlet" is by whom?', "Two\nlines", '"Never closed', "Last"]
    assert texts(text_rows(save("a.csv", content))) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("text,id\na,1\n", "text,id\nb,2\n"),
        ('"text","id"\na,1\n', '"text","id"\nb,2\n'),
        (",text\n0,a\n", ",text\n0,b\n"),
        ("text,id\na,1\n", "ID,Text\nb,2\n"),
        ("text\na\n", "text\nb\n"),
    ],
)
def test_the_second_header_of_joined_files_is_a_bad_row(save, first, second, encoding):
    before, header, after = texts(text_rows(save("a.csv", first.encode(encoding) + second.encode(encoding))))
    assert (before, after) == ("a", "b") and header.startswith("a.csv, row 3: This row repeats the header")


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_joined_lines_lose_their_byte_order_marks(save, name):
    line = "a\n" if name == "a.txt" else '{"text": "a"}\n'
    assert texts(text_rows(save(name, line.encode("utf-8-sig") * 2))) == ["a", "a"]


def test_a_row_with_no_text_is_a_bad_one(save, caplog):
    rows = example_rows(save("a.csv", "id,text,text_pair\n1,a,\nTotal,, \n"), pairs=None)
    assert texts(rows) == ["a", "a.csv, row 3: This row has no text in 'text' or 'text_pair'."]
    assert "a.csv, row 2: One of the two texts is empty" in caplog.text
    with pytest.raises(InputError, match=r"row 1: .* are all empty"):
        list(read_questions(save("a.jsonl", '{"passage": "", "question": null, "choices": ["", " "]}')))


@pytest.mark.parametrize("reader", ["texts", "pairs"])
def test_an_unusual_text_column_names_the_flag_and_the_columns(save, reader):
    with pytest.raises(InputError, match=r"among 'id', 'body'\. Choose with --text-column"):
        list(READERS[reader](save("a.csv", "id,body\n1,a\n")))


def test_a_row_too_deep_to_write_again_is_a_bad_one(save):
    content = '{"text": "a"}\n{"text": "b", "id": %s}' % ("[" * 600 + "]" * 600)
    assert texts(text_rows(save("a.jsonl", content))) == [
        "a",
        "a.jsonl, row 2: It is nested more than 100 levels deep.",
    ]


def test_an_empty_row_does_not_turn_the_quotes_of_a_tsv_into_text(save):
    assert texts(text_rows(save("a.tsv", '"id"\t"text"\n""\t""\n"1"\t"a"\n'))) == ["a"]
