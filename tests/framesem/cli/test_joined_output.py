"""One result for each row, beside the row's own columns; bad rows; and metrics."""

import csv
import json
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import tiny
from framesem import Annotation
from framesem.matching.decisions import Decision
from framesem.matching.scorecard import Scorecard
from framesem.tables.examples import Example
from framesem.tables.output_files import output_file

PAIRS = "id;question1;question2;label\n007;=1+1;They chose cake.;TRUE\nNA;a dog;a cat;\n3;We ran.;We ran home.;no\n"


def read_back(path):
    if Path(path).suffix == ".parquet":
        return parquet.read_table(path).to_pylist()
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if Path(path).suffix == ".csv" else map(json.loads, file))


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out.parquet"])
def test_each_row_comes_out_with_its_columns(framesem, matcher, output):
    Path("in.csv").write_text(PAIRS)
    command = "match", "--model", matcher, "--file", "in.csv"
    printed = list(map(json.loads, framesem(*command, "--json").splitlines()))
    assert "Labelled rows: 2" in framesem.stderr and "Labelled rows: 2" in framesem(*command, "--output", output)
    rows = read_back(output)
    assert [(row["id"], row["input_label"]) for row in rows] == [("007", "TRUE"), ("NA", ""), ("3", "no")]
    assert rows[0]["question1"] == ("'=1+1" if output == "out.csv" else "=1+1")
    for row, expected in zip(rows, printed, strict=True):
        score = row["scores"]["duplicate"] if output == "out.jsonl" else float(row["score_duplicate"])
        assert (row["label"], score) == (expected["label"], expected["scores"]["duplicate"])
    assert {path.name for path in Path().iterdir()} == {"in.csv", output}


def test_an_output_is_scored_again_by_the_users_labels(framesem, matcher):
    Path("in.csv").write_text("text,text_pair,Label\na,b,1\na,b,0\n")
    for source, output in [("in.csv", "once.csv"), ("once.csv", "twice.csv")]:
        assert "Accuracy: 0.500" in framesem("match", "--model", matcher, "--file", source, "--output", output)
    assert [row["input_Label"] for row in read_back("twice.csv")] == ["1", "0"]


def test_a_column_of_the_users_is_never_taken_for_a_result(framesem, tiny_parser_folder):
    Path("in.csv").write_text("text,scores\na,4.5\n")
    framesem("parse", "--model", tiny_parser_folder, "--file", "in.csv", "--output", "out.csv")
    assert read_back("out.csv")[0]["scores"] == "4.5"


def test_the_input_is_never_overwritten(framesem, matcher):
    Path("in.csv").write_text(PAIRS)
    Path("link.csv").symlink_to("in.csv")
    with pytest.raises(SystemExit, match="would overwrite the input"):
        framesem("match", "--model", matcher, "--file", "in.csv", "--output", "link.csv")


def test_parse_and_answer_keep_the_columns_too(framesem, tiny_folders, tiny_parser):
    Path("texts.csv").write_text("id,text,words\n1,They chose cake.,3\n")
    framesem("parse", "--model", tiny_folders["frame-parsing"], "--file", "texts.csv", "--output", "out.jsonl")
    (row,) = read_back("out.jsonl")
    assert (row["id"], row["input_words"], Annotation.from_dict(row)) == ("1", "3", tiny_parser.parse(row["text"]))

    rows = [tiny.QUESTIONS[0] | {"id": 1, "answer": "ran"}, {"id": 2, "passage": "", "question": "", "choices": ["a"]}]
    Path("quiz.json").write_text(json.dumps(rows))
    flags = "--file", "quiz.json", "--output", "out.parquet", "--keep-going"
    printed = framesem("answer", "--model", tiny_folders["multiple-choice"], *flags)
    good, bad = read_back("out.parquet")
    assert (good["id"], good["input_answer"], good["answer"]) == (1, "ran", rows[0]["choices"][good["index"]])
    assert f"Accuracy: {good['index'] == 0:.3f}" in printed and "row 2: A question needs at least two" in bad["error"]


GOOD_LINE = '{"text": "a", "text_pair": "b"}\n'
BAD_ROWS = [
    ("cells.csv", "text,text_pair\na,b\na,b,c\na,b\n", "row 3: Expected 2 cells"),
    ("header.tsv", "text\ttext_pair\na\tb\ntext\ttext_pair\na\tb\n", "row 3: This row repeats the header"),
    ("label.csv", "text,text_pair,label\na,b,1\na,b,perhaps\na,b,0\n", "row 3: Unknown label 'perhaps'"),
    (
        "long.csv",
        f"text,text_pair\na,b\na,{'b' * 1_000_001}\na,b\n",
        "row 3: The second text: It has 1,000,001 characters",
    ),
    ("cut.jsonl", GOOD_LINE + '{"text": \n' + GOOD_LINE, "line 2: Invalid JSON"),
    ("key.jsonl", GOOD_LINE + '{"text": "a"}\n' + GOOD_LINE, "row 2: This row has no 'text_pair'"),
    ("list.jsonl", GOOD_LINE + "[]\n" + GOOD_LINE, "row 2: Expected an object"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD_ROWS, ids=[name for name, *_ in BAD_ROWS])
def test_a_bad_row_stops_the_run_or_keeps_its_place(framesem, matcher, name, content, cause):
    Path(name).write_text(content)
    command = "match", "--model", matcher, "--file", name, "--output", "out.csv"
    with pytest.raises(SystemExit, match=f"{name}, {cause}.*--keep-going"):
        framesem(*command)
    assert [path.name for path in Path().iterdir()] == [name]
    framesem(*command, "--keep-going")
    first, bad, last = read_back("out.csv")
    assert cause in bad["error"] and not bad["label"] and first["score"] == last["score"] != "" == last["error"]


@pytest.mark.parametrize("line", ['{"text": "a', '{"text": "a"}'])
def test_the_first_line_may_be_the_bad_one(framesem, matcher, line):
    Path("in.jsonl").write_text(f"{line}\n{GOOD_LINE}")
    framesem("match", "--model", matcher, "--file", "in.jsonl", "--output", "out.jsonl", "--keep-going")
    assert [("error" in row, "label" in row) for row in read_back("out.jsonl")] == [(True, False), (False, True)]


def test_labels_can_be_ignored(framesem, matcher):
    Path("in.csv").write_text("text,text_pair,label\na,b,1\nc,d,NA\n")
    assert framesem("match", "--model", matcher, "--file", "in.csv", "--ignore-labels").count("duplicate") == 2


def test_a_column_of_other_scores_is_no_label(framesem, matcher, caplog):
    Path("in.csv").write_text("text,text_pair,score\na,b,3.8\nc,d,1\n")
    assert len(framesem("match", "--model", matcher, "--file", "in.csv").splitlines()) == 2
    assert "no metrics" in caplog.text and "Accuracy" not in framesem.stderr


@pytest.mark.parametrize(("threshold", "label"), [(None, "neutral"), (0.3, "entailment"), (0.31, "neutral")])
def test_a_threshold_decides(threshold, label):
    ranked = [{"label": k, "score": v} for k, v in {"neutral": 0.5, "entailment": 0.3, "contradiction": 0.2}.items()]
    config = tiny.fmsr(id2label=dict(enumerate(["contradiction", "entailment", "neutral"]))).config
    result = Decision.of(config, None, threshold).result(ranked)
    assert (result["label"], result["score"]) == (label, result["scores"][label])


def test_the_metrics_against_a_count_by_hand():
    card = Scorecard(Decision(("duplicate", "unique"), "duplicate", 0.65), has_labels=None)
    for label, score in [("yes", 0.95), ("TRUE", 0.7), ("Duplicate", 0.2), ("no", 0.8), ("no", 0.05), ("-", 0.9)]:
        result = {"label": "duplicate" if score >= 0.65 else "unique", "scores": {"duplicate": score}}
        card.add(Example("", "", label, {}, ""), result)
    lines = [" ".join(line.split()) for line in card.lines()]
    assert lines[:2] == ["Labelled rows: 5", "Accuracy: 0.600"]
    assert lines[4:6] == ["duplicate 2 1 0.667 0.667 0.667", "unique 1 1 0.500 0.500 0.500"]
    assert {"0.1 4 0.750 1.000 0.857", "0.65 3 0.667 0.667 0.667", "0.9 1 1.000 0.333 0.500"} <= set(lines)


def test_parquet_keeps_plain_types_and_spells_out_the_rest(tmp_path):
    day, moment = date(2020, 1, 2), datetime(2020, 1, 2, tzinfo=UTC)
    with output_file(tmp_path / "a.parquet") as add:
        add({"number": 1, "mixed": 7, "day": day, "large": 2**70, "half": "\ud83d"}, {"id": 2**62})
        add({"number": 2.5, "mixed": "007", "zoned": moment, "nested": ["é"]}, {"id": 1})
    assert parquet.read_table(tmp_path / "a.parquet").to_pydict() == {
        "number": [1, 2.5],
        "mixed": ["7", "007"],
        "day": [day, None],
        "id": [2**62, 1],
        "large": [str(2**70), None],
        "half": ["\\ud83d", None],
        "zoned": [None, "2020-01-02 00:00:00+00:00"],
        "nested": [None, '["é"]'],
    }


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    rows=st.lists(st.fixed_dictionaries({"id": st.integers(0, 99), "text": st.text()}), min_size=1),
    name=st.sampled_from(["a.jsonl", "a.parquet"]),
)
def test_what_is_written_reads_back(rows, name, tmp_path):
    with output_file(tmp_path / name) as add:
        for row in rows:
            add(row, {})
    assert read_back(tmp_path / name) == rows
