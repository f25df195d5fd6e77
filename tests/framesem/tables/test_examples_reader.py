import gzip
import io
import os
import re
import sys

import pytest

from framesem.tables.examples import Columns, read_examples, text_rows
from modeling_frames.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(content, pairs=None, **columns):
        (tmp_path / "data").write_text(content)
        examples = read_examples(tmp_path / "data", pairs=pairs, columns=Columns(**columns), allows_empty=True)
        return [(example.text, example.text_pair, example.label) for example in examples]

    return read


@pytest.mark.parametrize(
    "header",
    [
        "id,text_pair,text,label",
        "idx,sentence2,sentence1,gold_label",
        "idx,Hypothesis,Premise,Label",
        "qid1,question2,question1,is_duplicate",
        "index,sentence,question,label",
        "#1 ID,#2 String,#1 String,Quality",
        "relatedness_score,sentence_B,sentence_A,entailment_judgment",
        "genre,sentence2,sentence1,score",
    ],
)
def test_usual_columns_are_found_in_any_order(header, read):
    assert read(f"{header}\n7,b,a,1\n") == [("a", "b", "1")]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("id,sentence\n7,a", {}, ("a", None, None)),
        ("text,text_pair\na,b", {"pairs": False}, ("a", None, None)),
        ("premise,hypothesis\na,b", {"text": "premise"}, ("a", "b", None)),
        ("premise,hypothesis\na,b", {"text": "hypothesis"}, ("b", None, None)),
        ("text,reply\na,b", {"text_pair": "reply"}, ("a", "b", None)),
        ("Title\nOld;New;Same?\na;b;1", {"text": "old", "text_pair": "NEW", "label": "same"}, ("a", "b", "1")),
        ("2\ta, b\tc\t9", {"text": "2", "text_pair": "3", "label": "1"}, ("a, b", "c", "2")),
        ("text,a", {"text": "2", "label": "1"}, ("a", None, "text")),
        ("text,text\na,b", {"text": "1", "text_pair": "2"}, ("a", "b", None)),
        ("body,\na,1", {"text": "body", "label": "2"}, ("a", None, "1")),
    ],
)
def test_columns_are_chosen_by_name_or_number(content, options, expected, read):
    assert read(content, **options) == [expected]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("old,new\na,b", {"pairs": True}, "among 'old', 'new'. Choose with --text-column and --text-pair-column"),
        ("1\ta\tb\n0\tc\td", {}, "if the file has no header, by number"),
        ("text,label\na,1", {"pairs": True}, "no two text columns"),
        ("sentence1,label\na,1", {}, "no text column"),
        ("body,id\na,1", {"text": "bodi"}, "Did you mean body?"),
        ("text,id\na,1", {"label": "class"}, "The label column 'class' is not among"),
        ("a,b", {"text": "3"}, "columns go from 1 to 2"),
        ("a,b", {"text": "1", "text_pair": "1"}, "are both"),
        ("text,id\na,1", {"label": "text"}, "both a text and the label"),
        ("text,id\na,1", {"pairs": False, "text_pair": "id"}, "takes one text"),
        ("text,Text\na,b", {}, "have the same name"),
        ("question,sentence\na,b", {"pairs": False}, "could be any of"),
        ("premise,hypothesis,text1,text2\na,b,c,d", {}, "The texts could be"),
        ('{"text": "a"}\n{"body": "b"}', {}, "row 2: This row has no 'text'"),
        ('{"text": ["a"], "id": 1}', {}, "row 1: Expected text"),
    ],
)
def test_unclear_columns_are_refused(content, options, cause, read):
    with pytest.raises(InputError, match=rf"data[:,] .*{re.escape(cause)}"):
        read(content, **options)


def test_json_records_may_differ_in_case_and_lack_a_label(read):
    content = '{"text": null}\n{"Text": 7, "LABEL": 1}\n{"text": NaN, "label": 0}\n{"text": "d", "score": 3}'
    assert read(content) == [("", None, None), ("7", None, 1), ("", None, 0), ("d", None, None)]


def read_texts(path, **options):
    return (row.text for row in text_rows(path, **options))


@pytest.mark.parametrize("name", ["notes.txt", "notes", "notes.md", "notes.txt.gz"])
def test_plain_text_gives_one_text_a_line(name, tmp_path):
    content = 'Hi\r\n\r\n "a", b\u2028c\n\n'.encode("utf-8-sig")
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert list(read_texts(tmp_path / name)) == ["Hi", "", ' "a", b\u2028c', ""]


@pytest.mark.parametrize(
    "header",
    [
        "answer",
        "Claims ",
        "TEXT",
        '"response"',
        "model_answer",
        "Summaries:",
        "LLM Response",
        "# claim text",
        "\nanswer",
    ],
)
@pytest.mark.parametrize("is_piped", [False, True])
def test_a_header_line_is_not_a_text(header, is_piped, tmp_path, monkeypatch):
    content = f'{header}\r\nWell, yes.\r\n"No, thanks."\r\n'.encode("utf-8-sig")
    (tmp_path / "a.txt").write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert list(read_texts("-" if is_piped else tmp_path / "a.txt")) == ["Well, yes.", "No, thanks."]


@pytest.mark.parametrize("lines", [["answer"], ["Answer.", "a"], ["Good answer", "a"], ["Thanks", "a"], ["a", "text"]])
def test_a_short_text_is_not_a_header(lines, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert list(read_texts(tmp_path / "a.txt")) == lines


def test_a_job_that_needs_a_text_skips_empty_lines(tmp_path):
    (tmp_path / "a.txt").write_text("\nOne.\n \nTwo.\n\n")
    rows = text_rows(tmp_path / "a.txt", allows_empty=False)
    assert [(row.text, row.where[-6:]) for row in rows] == [("One.", "line 2"), ("Two.", "line 4")]


def test_a_header_of_several_columns_is_not_a_text(tmp_path):
    (tmp_path / "a.txt").write_text("id,answer\n1,Yes.\n")
    with pytest.raises(InputError, match="among 'id', 'answer'"):
        list(text_rows(tmp_path / "a.txt"))


def test_a_table_gives_its_text_column(tmp_path):
    (tmp_path / "a.csv").write_text("id,Text\n1,a\n2,\n")
    (tmp_path / "a.txt").write_text("id\tbody\n1\ta\n")
    assert list(read_texts(tmp_path / "a.csv")) == ["a", ""]
    assert list(read_texts(tmp_path / "a.txt", columns=Columns("body"))) == ["a"]


def test_a_piped_line_arrives_before_the_pipe_closes(monkeypatch):
    read_end, write_end = os.pipe()
    with io.TextIOWrapper(os.fdopen(read_end, "rb")) as pipe, os.fdopen(write_end, "wb", 0) as writer:
        monkeypatch.setattr(sys, "stdin", pipe)
        writer.write(b"first\n")
        texts = read_texts("-")
        assert next(texts) == "first"
        texts.close()
        assert not pipe.closed
