"""White space moves no score, a cut text is marked, and what the model cannot read is no match."""

import json
import warnings
from pathlib import Path

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

import tiny
from framesem import FrameProcessor, load_pipeline
from framesem.tables.examples import Example
from framesem.training.common.splits import as_dataset
from processors.unknown_tokens import is_unreadable

SPACINGS = [" They chose cake", "They chose cake \n", "They  chose\tcake", "They\xa0chose\u200b ca\u2060ke\ufeff"]
LONG = "the dog ran home " * 40


def records(printed):
    return [json.loads(line) for line in printed.splitlines()]


def of_bytes():
    """Like RoBERTa's tokenizer, it sees every space and has no unknown token."""
    vocabulary = {token: index for index, token in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}
    backend = Tokenizer(models.BPE(vocabulary, []))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    return PreTrainedTokenizerFast(tokenizer_object=backend)


def choosing(text):
    return tiny.annotation(text, ("Choosing", "chose", {"Cognizer": "They"}))


@pytest.mark.parametrize("text", SPACINGS)
def test_spacing_changes_no_feature_of_a_pair(text, tiny_parser):
    processor, other = FrameProcessor(of_bytes(), tiny_parser, 99, symmetric=True), choosing("They chose cakes")
    features = processor(choosing(text), other)
    assert features == processor(choosing("They chose cake"), other)
    assert features["structure_tokens"][0] == [[[5, 10], [0, 4]]]


@pytest.mark.parametrize("encoder_decoder", [False, True])
def test_spacing_changes_no_token_of_a_question_nor_where_it_is_cut(encoder_decoder, tiny_parser):
    processor = FrameProcessor(of_bytes(), tiny_parser, 80, encoder_decoder=encoder_decoder, select_evidence=False)

    def tokens(space):
        passage, question, choice = (space + text.replace(" ", space) for text in (LONG, "Who ran?", "the dog"))
        return processor(passage, question=question, choices=[choice, "a cat"])["input_ids"]

    assert tokens(" \xa0\u200b ") == tokens(" ")


@pytest.mark.parametrize("batch_size", [1, 2])
def test_a_pipeline_marks_what_it_cut(batch_size, tiny_folders):
    matcher, reader = (load_pipeline(tiny_folders[task]) for task in ("text-classification", "multiple-choice"))
    pairs = [{"text": text, "text_pair": "a cat"} for text in (LONG, "a dog", "a dog" + " " * 9000)]
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert [row.get("truncated") for row in matcher(pairs, batch_size=batch_size)] == [True, None, None]
        assert [row["truncated"] for row in matcher(pairs[0], top_k=2, explain=True)] == [True, True]
        assert [row.get("truncated") for row in reader(tiny.QUESTIONS, batch_size=batch_size)] == [None, None, True]


def test_the_commands_mark_and_count_what_was_cut(framesem, matcher, tiny_folders):
    Path("pairs.csv").write_text(f"text,text_pair,truncated\na,b,x\n{LONG},b,y\n")
    rows = records(framesem("match", "--file", "pairs.csv", "--model", matcher, "--json"))
    assert [(row.get("truncated"), row["input_truncated"]) for row in rows] == [(None, "x"), (True, "y")]
    assert "truncated to fit the model: 1" in framesem.stderr
    assert "[truncated: second text]" in framesem("match", "a", LONG, "--model", matcher)
    Path("questions.jsonl").write_text("\n".join(map(json.dumps, tiny.QUESTIONS[::2])))
    lines = framesem("answer", "--file", "questions.jsonl", "--model", tiny_folders["multiple-choice"]).splitlines()
    assert [line.endswith("[truncated]") for line in lines] == [False, True]
    assert "truncated to fit the model: 1" in framesem.stderr


def test_training_counts_and_names_the_rows_that_were_cut(caplog):
    rows = [Example(text, None, 0, {}, f"a.csv, row {number}") for number, text in enumerate(["a", LONG, "b"], 2)]
    dataset = as_dataset(
        rows, lambda some: tiny.processor()([row.text for row in some], return_truncated=True), [0] * 3
    )
    assert caplog.messages == ["1 of 3 rows have a text that was truncated. The first: a.csv, row 3."]
    assert "truncated" not in dataset.column_names


@pytest.mark.parametrize("tokenizer", [tiny.tokenizer, of_bytes])
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("😡", "😭", True),
        ("😡??", "😭?", True),
        ("寿司 a", "the cake", True),
        ("😡", " 😡", False),
        ("a cat 😡", "the cat", False),
        ("", "a cat", False),
    ],
)
def test_which_pairs_are_unreadable(tokenizer, first, second, expected):
    assert is_unreadable(first, second, tokenizer(), 99) == is_unreadable(second, first, tokenizer(), 99) == expected


@pytest.mark.parametrize("texts", [("😡", "😭"), ("we chose 寿", "we chose 麺")])
def test_an_unreadable_pair_is_no_match_at_any_threshold(texts, framesem, matcher):
    (row,) = records(framesem("match", *texts, "--model", matcher, "--json", "--threshold", "0"))
    assert (row["label"], row["scores"]["duplicate"], row["unreadable"]) == ("not_duplicate", 0, True)
