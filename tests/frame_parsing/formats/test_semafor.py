import pytest

from annotation_samples import forms, semafor_record
from frame_parsing.formats.semafor import read_semafor
from frame_parsing.records import Element, Frame
from modeling_frames.errors import InputError


def choosing():
    return semafor_record("The twins chose 🍰 today .", ("Choosing", (2, 3), {"Time": (4, 5), "Cognizer": (0, 2)}))


def test_spans_of_tokens_become_offsets_in_the_joined_tokens():
    annotation = read_semafor(choosing())
    assert (annotation.text, annotation.sentences) == ("The twins chose 🍰 today .", ((0, 25),))
    assert forms(annotation) == choosing()["tokens"]
    elements = Element("Cognizer", 0, 9, "The twins"), Element("Time", 18, 23, "today")
    assert annotation.frames == (Frame("Choosing", ((10, 15),), "chose", elements=elements),)


def test_only_the_best_ranked_reading_is_kept():
    record = choosing()
    record["frames"][0]["annotationSets"].insert(0, {"rank": 1, "frameElements": []})
    assert read_semafor(record) == read_semafor(choosing())


def test_a_role_may_have_several_spans_or_none():
    record = choosing()
    time, cognizer = record["frames"][0]["annotationSets"][0]["frameElements"]
    time["spans"] += cognizer["spans"]
    cognizer["spans"] = []
    assert [element.pieces for element in read_semafor(record).frames[0].elements] == [((0, 9), (18, 23))]


def test_frames_are_put_in_the_order_of_the_text():
    record = semafor_record("a b", ("Late", (1, 2), {}), ("Early", (0, 1), {}))
    assert [frame.frame for frame in read_semafor(record).frames] == ["Early", "Late"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"tokens": ["a"]}, '"frames" is missing'),
        ({"tokens": ["a", ""], "frames": []}, "must be words"),
        ({"tokens": ["a"], "frames": [{"target": {"name": "F", "spans": []}, "annotationSets": []}]}, "needs a span"),
        (choosing() | {"frames": [choosing()["frames"][0] | {"annotationSets": [{}]}]}, '"rank" is missing'),
        (semafor_record("a", ("F", (0, 1), {None: (0, 1)})), '"name" is missing'),
        (semafor_record("a b", ("F", (1, 3), {})), "within the 2 tokens"),
        (semafor_record("a b", ("F", (0, 1), {"Role": (-1, 1)})), "within the 2 tokens"),
    ],
)
def test_a_malformed_record_is_refused(record, cause):
    with pytest.raises(InputError, match=cause):
        read_semafor(record)
