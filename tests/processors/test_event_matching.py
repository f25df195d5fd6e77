"""Events of questions against those of passages. The parses are the bundled parser's."""

from dataclasses import replace
from itertools import permutations

import pytest

import tiny
from frame_parsing.lexicon.lexicon import Lexicon
from processors import FrameProcessor
from processors.alignment.event_matches import MATCHES, WeightedText, event_matches
from processors.alignment.pronouns import resolve_pronouns

pytestmark = pytest.mark.slow


@pytest.fixture
def matches(bundled_parser):
    def matches(*texts):
        weighted = [WeightedText(annotation, Lexicon.load()) for annotation in bundled_parser.parse(texts)]
        return [dict(zip(MATCHES, row, strict=True)) for row in event_matches(*weighted)]

    return matches


def test_the_values_of_a_plain_question(matches):
    """Same verb, and the one known filler agrees: the fit is 1. With no known filler it is (1/2)^2."""
    dog, cat, bird = matches("The dog chased the cat.", "What chased the cat?", "the dog", "the cat", "a bird")
    nothing = dict.fromkeys(MATCHES, 0.0)
    assert dog == nothing | {"asked_role": 1, "same_sentence": 1, "mentioned": 1}
    assert cat == nothing | {"other_role": 1, "same_sentence": 1, "mentioned": 1, "in_question": 1}
    assert bird == nothing
    dog, cat = matches("The dog chased the cat.", "What was chased?", "the dog", "the cat")
    assert (dog["asked_role"], dog["other_role"], cat["asked_role"], cat["other_role"]) == (0, 0.25, 0.25, 0)


@pytest.mark.parametrize(
    ("match", "passage", "question", "best", "other"),
    [
        ("asked_role", "Tom was called by Ann.", "Who called someone?", "Ann", "Tom"),
        ("asked_role", "Mia lent Leo a bicycle.", "Who borrowed a bicycle?", "Leo", "Mia"),
        ("asked_role", "Mia sold Leo a car.", "Who bought a car?", "Leo", "Mia"),
        ("asked_role", "Ann met her brother. She baked a cake.", "Who baked a cake?", "Ann", "her brother"),
        ("asked_role", "Tom's mother baked a cake.", "Who baked a cake?", "Tom's mother", "Tom"),
        ("other_polarity", "Ann did not eat the cake. Tom ate the cake.", "Who ate the cake?", "Ann", "Tom"),
        ("in_order", "Tom swam. Tom ate lunch. Tom slept.", "What did Tom do after he ate lunch?", "slept", "swam"),
        ("in_order", "Tom swam. Tom ate lunch. Tom slept.", "What did Tom do before he ate lunch?", "swam", "slept"),
        (
            "told",
            "The dog chased the cat.",
            "Which is true?",
            "The cat was chased by the dog.",
            "The cat chased the dog.",
        ),
        ("swapped", "The dog chased the cat.", "Which is true?", "The cat chased the dog.", "The dog chased the cat."),
        ("denied", "Ann did not pay. Tom paid.", "Which is true?", "Ann paid.", "Tom paid."),
        ("mentioned_if_not", "Ann bought apples.", "What did Ann not buy?", "apples", "pears"),
    ],
)
def test_each_match_tells_two_options_apart(matches, match, passage, question, best, other):
    first, second = matches(passage, question, best, other)
    assert first[match] > max(second[match], 0)


def test_the_order_of_the_options_changes_nothing_and_empty_texts_match_nothing(matches):
    asked, choices = ("Ann gave Tom a red ball. He threw it.", "What did Tom throw?"), ["a red ball", "a red hat", ""]
    expected = dict(zip(choices, matches(*asked, *choices), strict=True))
    assert all(matches(*asked, *order) == [expected[choice] for choice in order] for order in permutations(choices))
    assert not any(value for row in [expected[""], *matches("", "", "?", "!")] for value in row.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann met her brother. He smiled, and she waved.", ["her Ann", "He brother", "she Ann"]),
        ("The girl saw her.", []),
        ("Tom bought a ball. He threw it.", ["He Tom", "it ball"]),
        ("The boys found a dog. They fed it.", ["They boys", "it dog"]),
    ],
)
def test_pronouns(bundled_parser, text, expected):
    annotation = bundled_parser.parse(text)
    words = [text[word.start : word.end] for word in annotation.words]
    assert [f"{words[pronoun]} {words[noun]}" for pronoun, noun in resolve_pronouns(annotation).items()] == expected


def test_an_annotation_made_by_hand_may_hold_lists(bundled_parser):
    processor = FrameProcessor(tiny.tokenizer("bert"), bundled_parser, 64, events=True)
    passage = bundled_parser.parse("The dog chased the cat.")
    as_parsed, by_hand = (
        processor([text], question=["What chased the cat?"], choices=[["the dog", "the cat"]]).event_matches
        for text in (passage, replace(passage, frames=list(passage.frames)))
    )
    assert as_parsed == by_hand and as_parsed[0][0][MATCHES.index("asked_role")] == 1
