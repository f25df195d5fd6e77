"""Whatever a file holds, a reader gives rows that can be written again, or one line that names the file."""

import json
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation_samples import STORED_SAMPLE, corenlp_record, quick, semafor_record
from frame_parsing.formats.annotation_files import read_annotations
from frame_parsing.formats.conllu import read_conllu, to_conllu
from framesem.tables.bad_rows import BadRow
from framesem.tables.examples import Columns, example_rows, read_examples, text_rows
from framesem.tables.labels import LabelSet
from framesem.tables.output_files import output_file
from framesem.tables.question_files import question_rows
from modeling_frames.errors import InputError

QUESTION = {"passage": "p", "question": "q", "choices": ["a", "b"], "label": 1}
PAIR = {"id": {"n": [1]}, "text": "a", "text_pair": "b", "label": 1}
STORY = "\t".join(["id", "by", "One.", *["one: Q?\ta\tb\tc\td"] * 4])
TABLES = [
    [PAIR, PAIR | {"label": "0"}],
    {"data": [PAIR]},
    {"text": ["a", "b"], "label": {"0": 1, "1": 0}},
]
QUESTIONS = [
    [QUESTION],
    {"article": "p", "questions": ["q"], "options": [["a", "b"]], "answers": ["B"]},
    [[["Hi.", "Bye."], [{"question": "q", "choice": ["a", "b"], "answer": "a"}], "1"]],
]
ANNOTATIONS = [
    *map(json.loads, STORED_SAMPLE.read_bytes().splitlines()),
    semafor_record("Go home !", ("Motion", (0, 1), {"Goal": (1, 2)})),
    corenlp_record("Run!", "Run/0/ROOT !/1/punct"),
]
TEXT_FILES = {
    "tables": {
        "a.csv": 'Title\n\nid,text,text_pair,label\n1,"a, ""b""",c,1\n2,d,e,0\n',
        "a.tsv": 'text\tlabel\n"a" b\t0.5\nc\t-1\n',
        "a.txt": 'text\n"a,\nb"\nc\n',
    },
    "questions": {
        "a.csv": "passage,question,choices,answer\np,q,\"['a', 'b']\",a\np,q,a|b,B\n",
        "b.csv": "story;question;option1;option2;label\np;q;a;b;1\n",
        "a.tsv": f"{STORY}\n{STORY}\n",
    },
    "annotations": {"a.conllu": "".join(to_conllu(stored, 1) for stored in read_annotations(STORED_SAMPLE))},
}
PIECES = [
    *"\"',;\t\n\r[]{}|-.#_ 019\x00\x1b\ufeff\uffff²٣",
    "\n\n",
    "text",
    "1-2",
    "9" * 5000,
    "[" * 600,
    "]" * 600,
    "NaN",
]
SCALARS = st.none() | st.booleans() | st.integers(-2, 30) | st.sampled_from([2**70, 10**400, "\ud83d", "[]", *PIECES])
VALUES = st.recursive(
    SCALARS | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "start", ""]), inner),
    max_leaves=3,
)


def read_and_write(path, rows):
    rows = list(rows)
    for suffix in (".jsonl", ".csv", ".parquet"):
        with output_file(path.with_name(f"out{suffix}")) as add:
            for row in rows:
                add(row.row, {"error": str(row.error)} if isinstance(row, BadRow) else {})
    for line in path.with_name("out.jsonl").read_text().splitlines():
        json.loads(line, parse_constant=pytest.fail)
    assert all(isinstance(text, str) for row in rows if not isinstance(row, BadRow) for text in row.texts)


def read_table(path):
    read_and_write(path, chain(text_rows(path), example_rows(path, pairs=None)))
    labels = LabelSet.from_examples(examples := list(read_examples(path, pairs=None)))
    assert any(labels.encode(example) is not None for example in examples)
    list(example_rows(path, pairs=None, columns=Columns("2")))


def read_annotation_file(path):
    for annotation in read_annotations(path):
        json.dumps(annotation.to_dict(), allow_nan=False)
        annotation.to_records()
        try:
            list(read_conllu(to_conllu(annotation).split("\n")))
        except InputError as error:
            pytest.fail(f"Our own CoNLL-U is refused: {error}")


READERS = {
    "tables": (read_table, TABLES),
    "questions": (lambda path: read_and_write(path, question_rows(path)), QUESTIONS),
    "annotations": (read_annotation_file, ANNOTATIONS),
}


def check(kind, path, text):
    path.write_bytes(text.encode())
    try:
        READERS[kind][0](path)
    except InputError as error:
        assert str(error).startswith(str(path)) and str(error).isprintable()


@st.composite
def with_one_part_changed(draw, value):
    if not value or not isinstance(value, list | dict) or not draw(st.integers(0, 5)):
        return draw(VALUES)
    changed, key = value.copy(), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed[key] = draw(with_one_part_changed(value[key]))
    return changed


@pytest.mark.parametrize("kind", READERS)
@quick
@given(data=st.data())
def test_any_value_anywhere_in_json(kind, data, tmp_path):
    document = data.draw(st.sampled_from(READERS[kind][1]).flatmap(with_one_part_changed))
    check(kind, tmp_path / "a.json", json.dumps(document))


@pytest.mark.parametrize("kind", READERS)
@quick
@given(data=st.data())
def test_any_slip_in_the_text(kind, data, tmp_path):
    lines = "\n".join(map(json.dumps, READERS[kind][1]))
    name, text = data.draw(st.sampled_from([*TEXT_FILES[kind].items(), ("a.jsonl", lines)]))
    for _ in range(data.draw(st.integers(1, 3))):
        start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 4))
        text = text[:start] + data.draw(st.sampled_from(["", *PIECES])) + text[start + length :]
    check(kind, tmp_path / name, text)
