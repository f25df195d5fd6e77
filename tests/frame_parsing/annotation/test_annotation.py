import json

import pytest
from hypothesis import given

from annotation_samples import STORED_SAMPLE, annotations, quick
from frame_parsing.annotation.annotation import RECORD_COLUMNS, Annotation
from frame_parsing.records import Entity, make_element, make_frame, sentence_finder
from modeling_frames.errors import InputError

STORED = [json.loads(line) for line in STORED_SAMPLE.read_text(encoding="utf-8").splitlines()]


@quick
@given(annotations())
def test_the_stored_form_reads_back(annotation):
    assert Annotation.from_dict(json.loads(json.dumps(annotation.to_dict()))) == annotation


@pytest.mark.parametrize("stored", STORED)
def test_version_1_is_written_as_it_was_stored(stored):
    assert Annotation.from_dict(stored).to_dict() == stored


def test_only_the_text_is_required_and_unknown_keys_are_ignored():
    assert Annotation.from_dict({"text": "Hi", "id": 7}) == Annotation("Hi")


@pytest.mark.parametrize(
    ("target_text", "filler", "score", "cause"),
    [
        ("hose", "We", 1, "\"target_text\" is 'hose', but its offsets hold 'chose'"),
        ("chose", "e c", 1, "\"text\" is 'e c', but its offsets hold 'We'"),
        ("chose", "We", float("nan"), "must be from 0 to 1"),
    ],
)
def test_shifted_offsets_and_impossible_scores_are_refused(target_text, filler, score, cause):
    element = {"role": "Cognizer", "start": 0, "end": 2, "text": filler, "score": score}
    frame = {"frame": "Choosing", "target": [[3, 8]], "target_text": target_text, "elements": [element]}
    with pytest.raises(InputError, match=cause):
        Annotation.from_dict({"text": "We chose", "frames": [frame]})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": None}, '"text" is missing'),
        ({"text": 3}, '"text" has the wrong type'),
        ({"sentences": [[False, True]]}, "in whole numbers"),
        ({"words": [{"start": 0, "end": 2, "head": 0}]}, "its own"),
        ({"version": 2}, "format version 2"),
        ({"version": "1"}, "no valid format version"),
        ({"sentences": [[0, 9]]}, "outside its text of 8 characters"),
        ({"sentences": [[0, 1.5]]}, "whole numbers"),
        ({"sentences": [[3, 8], [0, 2]]}, "must be in order"),
        ({"words": ["We"]}, 'Expected an object with "start"'),
        ({"words": [{"start": 2, "end": 2}]}, "is empty"),
        ({"words": [{"start": 0, "end": 2, "head": 1}]}, "must index the 1 words"),
        ({"frames": [{"frame": "Choosing", "target": []}]}, "at least one"),
        ({"frames": [{"frame": "Choosing", "target": [3, 8]}]}, r"must be \[start, end\]"),
        ({"frames": [{"frame": "Choosing", "target": [[3, 8]], "elements": [{"start": 0, "end": 2}]}]}, '"role"'),
    ],
)
def test_what_does_not_fit_the_text_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Annotation.from_dict({"text": "We chose"} | fields)


def test_the_table_has_a_row_for_each_role_and_for_a_frame_without_roles():
    agent, activity, no_role = Annotation.from_dict(STORED[0]).to_records()
    assert tuple(agent) == tuple(no_role) == RECORD_COLUMNS
    assert [*agent.values()][:9] == [0, "Zoë gave it up.", 0, "Activity_stop", "give up.v", "gave up", 4, 14, 0.75]
    assert [*activity.values()][9:] == ["Activity", "Core", "it", "it", "it", "PRON", 9, 11, 0.25]
    assert (no_role["sentence_index"], no_role["sentence"], no_role["role"]) == (1, "🍰 won.", None)


def test_the_table_joins_the_pieces_of_a_filler():
    (row,) = Annotation.from_dict(STORED[1]).to_records()
    assert (row["filler"], row["start"], row["end"], row["sentence"]) == ("Tea is ready", 0, 23, STORED[1]["text"])


def test_targets_elements_and_pieces_are_put_in_the_order_of_the_text():
    text = "a b c d e"
    elements = [make_element(text, "Late", [(8, 9), (4, 5)]), make_element(text, "Early", [(0, 1)])]
    frame = make_frame(text, "F", [(6, 7), (2, 3)], elements)
    assert frame.target_text == "b d"
    assert [element.spans for element in frame.elements] == [((0, 1),), ((4, 5), (8, 9))]


def test_an_offset_between_sentences_belongs_to_the_earlier_one():
    sentence_of = sentence_finder(Annotation(" Hi. Go.", ((1, 4), (5, 8))))
    assert [sentence_of(offset)[0] for offset in (0, 1, 4, 5)] == [0, 0, 0, 1]


def test_entities_are_stored_only_where_they_were_looked_for():
    entities = [{"name": "Ann", "mentions": [[0, 3], [9, 12]]}]
    annotation = Annotation.from_dict({"text": "Ann said she left.", "entities": entities})
    assert annotation.entities == (Entity("Ann", ((0, 3), (9, 12))),)
    assert annotation.to_dict()["entities"] == entities
    assert "entities" in Annotation.from_dict({"text": "Hi", "entities": []}).layers
    assert all("entities" not in Annotation.from_dict(stored).layers for stored in STORED)


@pytest.mark.parametrize(("mentions", "cause"), [([], "at least one"), ([[0, 3], [9, 99]], "outside its text")])
def test_an_entity_that_does_not_fit_the_text_is_refused(mentions, cause):
    with pytest.raises(InputError, match=cause):
        Annotation.from_dict({"text": "Ann said she left.", "entities": [{"mentions": mentions}]})
