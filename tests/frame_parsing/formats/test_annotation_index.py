import pickle

import pytest
from hypothesis import given

from annotation_samples import STORED_SAMPLE, annotations, corenlp_record, forms, quick, semafor_record, write_records
from frame_parsing.annotation.annotation import Annotation
from frame_parsing.formats.annotation_files import read_annotations
from frame_parsing.formats.annotation_index import AnnotationIndex
from frame_parsing.formats.semafor import read_semafor
from frame_parsing.records import Word
from modeling_frames.errors import InputError

STORY = 'Hi!\n\n🍰 (cake) wasn’t "chosen" by the twins.'


def index_of(*tokenised):
    return AnnotationIndex([("stored", [read_semafor(semafor_record(text)) for text in tokenised])])


@pytest.fixture
def semafor_file(tmp_path):
    choosing = "Choosing", (7, 8), {"Chosen": (0, 4), "Cognizer": (9, 12)}
    chosen = semafor_record("🍰 -LRB- cake -RRB- was n't `` chosen '' by the twins .", choosing)
    return write_records(tmp_path / "frames.jsonl", chosen, semafor_record("Hi !"), semafor_record("Bye ."))


@pytest.fixture
def corenlp_file(tmp_path):
    chosen = (
        '🍰/8/nsubj:pass (/3/punct cake/1/appos )/3/punct was/8/aux:pass n’t/8/advmod "/8/punct chosen/0/ROOT '
        '"/8/punct by/12/case the/12/det twins/8/obl ./8/punct'
    )
    record = corenlp_record(STORY + " Why", "Hi/0/ROOT !/1/punct", chosen, "Why/0/ROOT")
    return write_records(tmp_path / "syntax.json", record, indent=2)


def test_frames_from_one_file_merge_with_syntax_from_another(semafor_file, corenlp_file):
    annotation = AnnotationIndex.from_files([semafor_file, corenlp_file]).lookup(STORY)
    assert annotation.text == STORY
    assert [STORY[start:end] for start, end in annotation.sentences] == STORY.split("\n\n")
    assert [(row["target"], row["filler"], row["head_word"]) for row in annotation.to_records()] == [
        ("chosen", "🍰 (cake)", "🍰"),
        ("chosen", "by the twins", "twins"),
    ]
    assert [forms(annotation)[word.head] for word in annotation.words if word.dep == "obl"] == ["chosen"]
    assert Annotation.from_dict(annotation.to_dict()) == annotation
    assert AnnotationIndex.from_files([corenlp_file, semafor_file]).lookup(STORY) == annotation


@pytest.mark.parametrize(
    ("tokenised", "raw", "words"),
    [
        ("I can not , I 'm gon na", " I cannot,\tI’m gonna\n", "I can not , I ’m gon na"),
        ("`` ` Hi ' ''", "“‘Hi’”", "“ ‘ Hi ’ ”"),
        ("-LSB- a -RSB- -lcb- b -rcb-", "[a]{b}", "[ a ] { b }"),
        ("So ... 1\\/2 -- no", "So… ½—no", "So … ½ — no"),
        ("In the U.S. .", "In the U.S.", "In the U.S. ."),
        ("In the U.S. .", "In the U.S..", "In the U.S. ."),
        ("café au lait", "cafe\u0301\xa0au \u200blait", "cafe\u0301 au lait"),
    ],
)
def test_tokens_are_found_in_the_raw_text(tokenised, raw, words):
    annotation = index_of(tokenised).lookup(raw)
    assert (annotation.text, forms(annotation)) == (raw, words.split())


def test_spaces_choose_between_texts_with_the_same_letters():
    index = index_of("not able .", "notable .")
    assert forms(index.lookup("notable.")) == ["notable", "."]
    assert forms(index.lookup("not able.")) == ["not", "able", "."]


def test_a_text_is_made_of_the_fewest_stored_ones_even_if_the_longest_start_leads_nowhere():
    annotation = index_of("A . B .", "A .", "B . C .", "B .", "D .").lookup("A. B. C. A. B.")
    assert annotation.sentences == ((0, 2), (3, 8), (9, 14))


@quick
@given(annotations())
def test_a_stored_text_is_returned_unchanged_and_moves_with_its_spaces(stored):
    index = AnnotationIndex([("stored", [stored])])
    assert index.lookup(stored.text) == stored
    moved = index.lookup("  " + stored.text)
    assert (forms(moved), moved.words[0].start) == (forms(stored), 2)
    assert [row["filler"] for row in moved.to_records()] == [row["filler"] for row in stored.to_records()]


def test_the_sentences_of_a_stored_text_can_be_found_in_another_order():
    annotation = AnnotationIndex.from_files(STORED_SAMPLE).lookup("🍰 won. Zoë gave it up.")
    stored = next(read_annotations(STORED_SAMPLE))
    assert [word.head for word in annotation.words] == [1, None, 1, 4, None, 4, 4, 4]
    kept = "frame", "lexical_unit", "target", "frame_score", "role", "core_type", "filler", "head_word", "role_score"
    moved, original = ([[row[key] for key in kept] for row in one.to_records()] for one in (annotation, stored))
    assert moved == original[2:] + original[:2]


def test_a_sentence_whose_head_is_in_another_is_not_served_alone():
    stored = Annotation("a b", ((0, 1), (2, 3)), (Word(0, 1, 1, "dep"), Word(2, 3, None, "root")))
    with pytest.raises(InputError, match="'a'"):
        AnnotationIndex([("stored", [stored])]).lookup("a")


@pytest.mark.parametrize("text", ["Is C# hard?", "is C++ hard?", "Is C++ hard", "another"])
def test_a_text_that_differs_in_more_than_tokenising_is_not_found(text):
    with pytest.raises(InputError) as error:
        index_of("Is C++ hard ?", "an", "other").lookup(text)
    assert str(error.value) == f"Found no annotation in stored for the text {text!r}."


def test_a_text_that_one_kind_of_file_lacks_is_refused(semafor_file, corenlp_file):
    index = AnnotationIndex.from_files([semafor_file, corenlp_file])
    with pytest.raises(InputError, match=r"no syntax in .*syntax\.json for the text 'Hi! Bye\.', from 'Bye\.' on"):
        index.lookup("Hi! Bye.")
    with pytest.raises(InputError, match=r"no frames in .*frames\.jsonl for the text 'Why'"):
        index.lookup("Why")


def test_a_blank_text_needs_no_annotation():
    assert index_of("a").lookup(" \n") == Annotation(" \n")


def test_files_without_annotations_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"no annotations in .*empty\.jsonl"):
        AnnotationIndex.from_files([write_records(tmp_path / "empty.jsonl")])


def test_an_index_can_be_sent_to_worker_processes():
    assert forms(pickle.loads(pickle.dumps(index_of("Hi !"))).lookup("Hi!")) == ["Hi", "!"]
