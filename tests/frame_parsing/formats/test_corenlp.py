import pytest

from annotation_samples import corenlp_record, forms
from frame_parsing.formats.corenlp import read_corenlp
from frame_parsing.records import Word
from modeling_frames.errors import InputError

TEXT = " 🍰🍰 won.\n\nWe ate"


def two_sentences():
    return corenlp_record(TEXT, "🍰🍰/2/nsubj won/0/ROOT ./2/punct", "We/2/nsubj ate/0/ROOT")


def test_utf16_offsets_become_offsets_of_characters():
    annotation = read_corenlp(two_sentences())
    assert (annotation.text, annotation.sentences) == (TEXT, ((1, 8), (10, 16)))
    assert forms(annotation) == ["🍰🍰", "won", ".", "We", "ate"]


def test_heads_index_the_words_of_the_whole_document():
    arcs = [(word.head, word.dep) for word in read_corenlp(two_sentences()).words]
    assert arcs == [(1, "nsubj"), (None, "root"), (1, "punct"), (4, "nsubj"), (None, "root")]


def test_the_original_text_wins_over_the_normalised_word():
    record = corenlp_record("(", "(/0/ROOT")
    record["sentences"][0]["tokens"][0] |= {"word": "-LRB-", "lemma": "-lrb-", "pos": "-LRB-", "after": "\n"}
    annotation = read_corenlp(record)
    assert (annotation.text, annotation.words) == ("(\n", (Word(0, 1, None, "root", "-lrb-", "-LRB-"),))


def test_words_and_offsets_are_enough():
    record = two_sentences()
    for sentence in record["sentences"]:
        del sentence["basicDependencies"]
        for token in sentence["tokens"]:
            del token["before"], token["originalText"]
    annotation = read_corenlp(record)
    assert annotation.text == TEXT.replace("\n", " ")
    assert {word.dep for word in annotation.words} == {None}


@pytest.mark.parametrize(("begin", "shared"), [(7, "."), (6, "."), (3, "U.S.")])
def test_a_token_without_text_of_its_own_shares_that_of_the_one_before(begin, shared):
    record = corenlp_record("In U.S.", "In/2/case U.S./0/ROOT")
    record["sentences"][0]["tokens"].append({"word": ".", "characterOffsetBegin": begin, "characterOffsetEnd": 7})
    annotation = read_corenlp(record)
    assert (annotation.text, forms(annotation)) == ("In U.S.", ["In", "U.S.", shared])


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("tokens", {"characterOffsetBegin": None}, '"characterOffsetBegin" is missing'),
        ("tokens", {"characterOffsetBegin": 2}, "begins at 2"),
        ("tokens", {"characterOffsetBegin": 10**12, "characterOffsetEnd": 10**12 + 1}, "begins at 1000"),
        ("tokens", {"word": "", "originalText": ""}, "has neither"),
        ("tokens", {"lemma": 3}, '"lemma" has the wrong type'),
        ("basicDependencies", {"governor": 3}, "must join two of 2 tokens"),
        ("basicDependencies", {"dep": None}, '"dep" is missing'),
    ],
)
def test_a_fault_names_its_sentence(key, change, cause):
    record = two_sentences()
    record["sentences"][1][key][0] |= change
    with pytest.raises(InputError, match=f"sentence 2: .*{cause}"):
        read_corenlp(record)
