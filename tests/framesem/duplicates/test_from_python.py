import shutil
from pathlib import Path

import pandas as pd
import pytest

from framesem import InputError, dedupe, load_pipeline
from framesem.duplicates.embedding import load_embedder

pytestmark = pytest.mark.slow
SAMPLE = Path(__file__).parents[2] / "samples/duplicates-v1.index"
TEXTS = ["How can I learn to cook?", None, "Where is my parcel?", "How do I learn cooking?"]


@pytest.fixture(scope="module")
def models():
    embedder = load_embedder()
    return {"model": load_pipeline("fmsr-qqp"), "embedding_model": embedder}


def test_a_list_gives_dicts(models):
    rows = dedupe(TEXTS, **models)
    assert [(row["text"], row["kept_id"]) for row in rows] == list(zip(TEXTS, [0, 1, 2, 0], strict=True))
    assert dedupe(iter(TEXTS), kept_only=True, **models) == rows[:3]
    assert dedupe([], **models) == []


def test_a_data_frame_keeps_its_labels_and_types(models):
    frame = pd.DataFrame({"body": TEXTS, "group": pd.Categorical(list("wxyz")), 0: 1}, index=[9, 7, 7, 5])
    found = dedupe(frame, text_column="body", **models)
    pd.testing.assert_frame_equal(found.iloc[:, :3], frame.rename(columns={"group": "input_group"}))
    assert found["kept_id"].tolist() == [9, 7, 7, 9] and found["kept"].dtype == bool
    assert dedupe(frame, text_column="body", id_column="group", **models)["kept_id"].tolist() == list("wxyw")
    assert dedupe(frame["body"], kept_only=True, **models).index.tolist() == [9, 7, 7]
    assert "kept_id" in dedupe(frame[:0], text_column="body", **models)


def test_rows_are_looked_up_and_ids_stay_whole(models):
    faq = pd.DataFrame({"id": [2**60 + 1], "question": ["How can I learn to cook?"]})
    found = dedupe(pd.Series(TEXTS), against=faq, **models)
    assert found["match_id"].tolist() == [2**60 + 1, None, None, 2**60 + 1]
    assert list(dedupe(pd.Series(TEXTS[:0]), against=faq, **models))[:-1] == list(found)


def test_the_sample_index_takes_new_rows(models, tmp_path):
    assert [row["match_id"] for row in dedupe(TEXTS, against=SAMPLE, **models)] == ["B", None, None, "B"]
    rows = [{"id": "A", "text": "Why is the sky blue?"}, {"id": "D", "text": "How do I learn cooking?"}]
    found = dedupe(rows, index=shutil.copy(SAMPLE, tmp_path), **models)
    assert [(row["kept"], row["kept_id"], row["group_size"]) for row in found] == [(True, "A", 1), (False, "B", 3)]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("list.csv", {}, "not a str"),
        ([["a", "b"]], {}, "Row 0: Expected text"),
        ([{"body": "a"}], {}, "among 'body'. Choose with text_column"),
        ([{"text": "a"}, {"id": 1}], {}, "Row 1: It has no 'text'"),
        (["a"], {"against": []}, "no text to look up"),
        (["a"], {"against": ["b"], "index": "a.index"}, "Give index to add the rows to it, or against"),
        (["a"], {"against": "faq.csv"}, "not an index"),
    ],
)
def test_a_mistake_is_named(rows, options, cause):
    with pytest.raises(InputError, match=cause):
        dedupe(rows, **options)
