import re

import pytest
from datasets import ClassLabel, Dataset

from framesem.tables.examples import Example, read_examples
from framesem.tables.labels import LabelSet
from modeling_frames.errors import InputError

NLI = ["entailment", "neutral", "contradiction"]


def examples(labels):
    return [Example("a", None, label, {}, f"a.csv, row {number}") for number, label in enumerate(labels, 2)]


@pytest.mark.parametrize(
    ("labels", "names", "encoded"),
    [
        (["Yes", "no", " YES. ", "Yes", "-", "", None], ["no", "Yes"], [1, 0, 1, 1, None, None, None]),
        (["1.0", 0, True, "FALSE", 1.0, float("nan")], ["0", "1"], [1, 0, 1, 0, 1, None]),
        (["10", "9", "2"], ["2", "9", "10"], [2, 1, 0]),
        (["true", "half-true", "Half true", "false"], ["false", "half-true", "true"], [2, 1, 1, 0]),
        (["a", "b", -1], ["a", "b"], [0, 1, None]),
        ([-1, 0, 1], ["-1", "0", "1"], [0, 1, 2]),
        (["-1.0", 0], ["-1", "0"], [0, 1]),
        ([2, 1, 0, -1], ["-1", "0", "1", "2"], [3, 2, 1, 0]),
        ([-1, 0, 0.5, 1], ["score"], [-1.0, 0.0, 0.5, 1.0]),
        (["-1", "+1"], ["-1", "1"], [0, 1]),
        ([-2, "−1", 0], ["-2", "-1", "0"], [0, 1, 2]),
        (["5.000", "3,8", -1], ["score"], [5.0, 3.8, None]),
        ([-0.5, -1, 1], ["score"], [-0.5, -1.0, 1.0]),
    ],
)
def test_labels_are_learned_from_a_file(labels, names, encoded):
    label_set = LabelSet.from_examples(iter(examples(labels)))
    assert label_set.names == names
    assert label_set.is_regression == (names == ["score"])
    assert [label_set.encode(example) for example in examples(labels)] == encoded


def test_a_class_of_one_row_is_reported(caplog):
    LabelSet.from_examples(examples(["yes", "no", "yes", "no", "yse"]))
    assert "a.csv, row 6: No other row has the label 'yse'" in caplog.text


def test_an_ambiguous_minus_one_is_reported(caplog):
    LabelSet.from_examples(examples([-1, 0, 1] * 9))
    assert not caplog.text
    LabelSet.from_examples(examples([-1, -1] + [0, 1, 2] * 20))
    assert "a.csv: A few rows have the label -1" in caplog.text
    LabelSet.from_examples(examples([-1, "a", "b", -1]))
    assert "a.csv: Rows labelled -1 count as unlabelled (2 of them)" in caplog.text


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([None, -1], "a.csv: No row has a label"),
        (["yes", "YES"], "a.csv: Every label is 'yes'"),
        ([0, 1, "NA"], "a.csv, row 4: The label 'NA' is not a number"),
        ([0.5, float("inf")], "row 3: The label inf is not a number"),
        (["4,750"], "row 2: The label '4,750' could be 4.750 or 4750"),
        ([[0, 1]], "row 2: Expected one word or number"),
    ],
)
def test_unusable_training_labels_are_refused(labels, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        LabelSet.from_examples(examples(labels))


@pytest.mark.parametrize(
    ("names", "labels", "encoded"),
    [
        (NLI, ["NEUTRAL", 2, "0.0", -1, "-"], [1, 2, 0, None, None]),
        (["not_duplicate", "duplicate"], ["Not duplicate", "TRUE", False], [0, 1, 0]),
        (["True", "False"], [True, "1", "0"], [0, 0, 1]),
        (["1", "2", "3"], [1, "3.0"], [0, 2]),
        (["LABEL_0"], ["2.5", 3, -1], [2.5, 3.0, None]),
    ],
)
def test_a_checkpoint_takes_names_or_indices(names, labels, encoded):
    assert [LabelSet(names).encode(example) for example in examples(labels)] == encoded


@pytest.mark.parametrize(("names", "label"), [(NLI, "maybe"), (NLI, 3), (NLI, 0.5), (NLI, True), (["1", "2"], 0)])
def test_an_unknown_label_names_the_row_and_the_known_ones(names, label):
    with pytest.raises(InputError, match=rf"a\.csv, row 2: Unknown label {label!r}\. The labels are '{names[0]}', "):
        LabelSet(names).encode(*examples([label]))


def test_regression_refuses_words():
    with pytest.raises(InputError, match="row 2: Expected a number"):
        LabelSet(["score"]).encode(*examples(["high"]))


def test_names_must_differ():
    with pytest.raises(InputError, match="differ in more than case"):
        LabelSet(["yes", "Yes"])


def test_a_data_sets_classes_are_matched_by_name_where_the_model_has_it(tmp_path):
    rows = Dataset.from_dict({"text": ["a", "b", "c"], "label": [0, 2, -1]})
    rows.cast_column("label", ClassLabel(names=NLI)).to_parquet(tmp_path / "a.parquet")
    read = list(read_examples(tmp_path / "a.parquet", pairs=False))
    assert [row.row["label"] for row in read] == [0, 2, -1]
    assert list(map(LabelSet(["contradiction", "entailment", "neutral"]).encode, read)) == [1, 0, None]
    assert list(map(LabelSet(["LABEL_0", "LABEL_1", "LABEL_2"]).encode, read)) == [0, 2, None]
