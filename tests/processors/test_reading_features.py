from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import ByT5Tokenizer

import tiny
from frame_parsing import Annotation, Word
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.text.limits import MOST_OPTIONS
from processors import FrameProcessor
from processors.prompts import ask_for_letter
from processors.word_labels import dependency_id, word_labels

FILLER = "We gave it up. "


@pytest.fixture(scope="module")
def processor(tiny_parser):
    def processor(kind="bert", **settings):
        return FrameProcessor(tiny.tokenizer(kind), tiny_parser, encoder_decoder=kind == "t5", **settings)

    return processor


def test_the_labels_of_the_papers_first_figure():
    lexicon = Lexicon.load()
    annotation = tiny.annotation(
        "They chose to make cake",
        ("Choosing", "chose", {"Cognizer": "They", "Chosen": "to make cake"}),
        ("Manufacturing", "make", {"Product": "cake"}),
    )
    spans, labels = [(0, 4), (5, 10), (11, 13), (14, 18), (19, 23)], ["nsubj", "root", "mark", "xcomp", "obj"]
    words = tuple(Word(*span, dep=label) for span, label in zip(spans, labels, strict=True))
    names = [None, *lexicon.frames, *(role.name for role in lexicon.roles)]
    found = word_labels(replace(annotation, words=words), lexicon)
    assert [word[0] for word in found] == [28, 36, 26, 38, 30]
    assert [[names[label] for label in word[1:]] for word in found] == [
        [None, "Cognizer"],
        ["Choosing"],
        [None, "Chosen"],
        ["Manufacturing", "Chosen"],
        [None, "Product", "Chosen"],
    ]


@pytest.mark.parametrize(("other", "ours"), [("dobj", "obj"), ("nmod:poss", "nmod"), ("ROOT", "root"), ("xyz", "dep")])
def test_other_parsers_labels(other, ours):
    assert dependency_id(other) == dependency_id(ours) != dependency_id(None)


@pytest.mark.parametrize("kind", ["bert", "t5"])
@pytest.mark.parametrize("select_evidence", [False, True])
def test_only_the_passage_is_cut_and_its_labels_with_it(kind, select_evidence, processor):
    processor = processor(kind, max_length=48, select_evidence=select_evidence)
    passage = tiny.annotation(FILLER * 20 + "The man sold a car. " + FILLER * 3, ("Commerce_sell", "sold", {}))
    with pytest.warns(UserWarning, match="truncated"):
        row = processor(
            passage, question=Annotation("The man sold?"), choices=[Annotation("a car"), Annotation("cake")]
        )
    ids = row["input_ids"] if kind == "t5" else row["input_ids"][0]
    read, _, asked = " ".join(processor.tokenizer.convert_ids_to_tokens(ids[1:])).rpartition("the man sold ?")
    assert len(ids) <= 48
    assert "a car" in asked
    assert ("sold a car" in read) == any(word[1] for word in row["passage_words"]) == select_evidence
    assert len(row["passage_words"]) == len(read.replace("[SEP]", "").split()) > 20
    assert [len(words) for words in row["choice_words"]] == [6, 5]


@given(st.text("ab .\n😀\ud800", max_size=300), st.sampled_from(["bert", "t5"]), st.booleans())
def test_any_passage_fits(processor, text, kind, select_evidence):
    processor = processor(kind, max_length=24, select_evidence=select_evidence)
    batch = processor(Annotation(text), question=Annotation("a"), choices=["b", "ab"], return_tensors="pt")
    assert batch["input_ids"].shape[-1] <= 24


def test_a_passage_is_parsed_once(processor, monkeypatch):
    processor, parsed = processor(), []
    parse = processor.parser.parse
    monkeypatch.setattr(processor.parser, "parse", lambda texts, **rest: parse(parsed.extend(texts) or texts, **rest))
    processor(["We ran."] * 2, question=["Who?", "How?"], choices=[["we", "you"]] * 2)
    processor("We ran.", question="Who?", choices=["we", "they"])
    assert sorted(parsed) == ["How?", "We ran.", "Who?", "they", "we", "you"]


def test_the_settings_are_saved(processor, tmp_path):
    processor("t5", select_evidence=False, lettered=True).save_pretrained(tmp_path)
    loaded = FrameProcessor.from_pretrained(tmp_path)
    assert (loaded.encoder_decoder, loaded.select_evidence, loaded.lettered) == (True, False, True)


def test_each_option_has_the_letter_of_its_place_among_the_sorted_ones():
    prompt, letters = ask_for_letter("We ran.", "Who?", ["we", "they", "you", "we"])
    assert prompt == "Article: We ran.\nQuestion: Who?\nOptions: A: they\nB: we\nC: you\nAnswer:"
    assert letters == ["B", "A", "C", "B"]
    many = ask_for_letter("", "", [f"{number:03}" for number in range(MOST_OPTIONS)])[1]
    assert many[25:28] == ["Z", "AA", "AB"] and len(set(many)) == MOST_OPTIONS


def test_the_decoder_of_a_lettered_processor_reads_letters(tiny_parser):
    tokenizer = ByT5Tokenizer()
    features = FrameProcessor(tokenizer, tiny_parser, 200, encoder_decoder=True, lettered=True)(
        "We ran.", question="Who?", choices=["we", "they"]
    )
    assert tokenizer.batch_decode(features["choice_ids"], skip_special_tokens=True) == ["B", "A"]
    assert "A: they\nB: we" in tokenizer.decode(features["input_ids"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"choices": ["one"]}, "Question 2: .*at least two options"),
        ({"choices": "one"}, "must be a list"),
        ({"question": "cake " * 99}, "Question 2: The question and its longest option take 1\\d\\d tokens.*96"),
    ],
)
def test_bad_questions(change, message, processor):
    with pytest.raises(ValueError, match=message):
        tiny.ask(processor(), [tiny.QUESTIONS[0], tiny.QUESTIONS[0] | change])
