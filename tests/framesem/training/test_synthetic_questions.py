"""Questions on stories that the bundled parser reads, against what a reader would answer."""

import random
from itertools import product
from string import ascii_lowercase

import pytest

from maintenance.synthetic_questions.excerpts import excerpt
from maintenance.synthetic_questions.question_sets import question_rows
from maintenance.synthetic_questions.questions import is_held_out, synthetic_questions

FILLER = "The sun was warm and the sky over the old town was very blue. "


@pytest.fixture
def ask(bundled_parser):
    """Each question's right answers, with the wrong options that come with them."""

    def ask(text):
        made = synthetic_questions(bundled_parser.parse(text), random.Random(0))
        return {
            (one.question if "statement" not in one.kind else one.kind, right): set(one.choices) - {right}
            for one in made
            for right in [one.choices[one.label]]
        }

    return ask


@pytest.mark.slow
def test_both_parties_are_asked_for_in_both_voices(ask):
    made = ask("Tom chased Ann. Then Lucy sang a song.")
    assert {key: wrong for key, wrong in made.items() if key[0].endswith("?")} == {
        ("Who chased someone?", "Tom"): {"Ann", "Lucy"},
        ("By whom was someone chased?", "Tom"): {"Ann", "Lucy"},
        ("Who did someone chase?", "Ann"): {"Tom", "Lucy"},
        ("Who was chased?", "Ann"): {"Tom", "Lucy"},
    }
    assert made["statement, other voice", "Ann was chased by Tom."] in [
        {"Tom was chased by Ann.", f"Lucy was chased by {name}.", f"{name} was chased by Lucy."}
        for name in ("Tom", "Ann")
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "question", "right", "wrong"),
    [
        ("The cat was chased by the dog.", "Who chased someone?", "The dog", "The cat"),
        ("The farmer gave the king two apples.", "Who were two apples given to?", "The king", "The farmer"),
        ("The farmer sold a car to the king.", "Who bought a car from someone?", "The king", "The farmer"),
        ("The king bought a car from the farmer.", "Who did someone buy a car from?", "The farmer", "The king"),
        ("The king waved at the farmer.", "Who was waved at?", "The farmer", "The king"),
        ("Lucy came home. She hugged her father.", "Who hugged someone?", "Lucy", "Her father"),
        ("The ball hit the window.", "What was hit?", "The window", "The ball"),
    ],
)
def test_the_other_party_is_the_wrong_option(ask, text, question, right, wrong):
    assert ask(text)[question, right] == {wrong}


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "The dog did not chase the cat.",
        "The dog might chase the cat.",
        "The dog wanted to chase the cat.",
        "If the dog chased the cat, it was fun.",
        '"The dog chased the cat," said Tom.',
        "The dog chased the cat. Then the cat chased the dog.",
        "The dog met the cat.",
        "The dog ate the cake.",
        "Lucy sang and Mary danced. She hugged the dog.",
    ],
)
def test_nothing_is_asked_without_one_right_answer_that_could_be_swapped(ask, text):
    assert not ask(text)


@pytest.mark.slow
def test_no_wrong_option_may_be_right(ask):
    assert ask("Tom chased the king. The boy sang.")["Who chased someone?", "Tom"] == {"The king"}
    assert ask("Tom chased Ann. Lucy chased Ben.")["Who chased someone?", "Tom"] == {"Ann", "Ben"}


@pytest.mark.slow
def test_an_excerpt_holds_the_event_its_antecedent_and_the_options(bundled_parser):
    story = "The king sang. " + FILLER * 3 + "Lucy came home. She hugged her father. "
    passage = bundled_parser.parse(FILLER * 7 + story + FILLER * 7)
    made = next(one for one in synthetic_questions(passage, random.Random(0)) if one.question == "Who was hugged?")
    excerpts = {excerpt(passage, made, random.Random(seed)) for seed in range(8)}
    assert "The king" in made.choices
    assert len(excerpts) > 1
    assert all(story.strip() in text and 70 <= len(text.split()) <= 110 for text in excerpts)


def test_some_verbs_are_held_out_with_their_converses():
    words = ["".join(letters) for letters in product(ascii_lowercase, repeat=3)]
    assert 0.25 < sum(map(is_held_out, words)) / len(words) < 0.35
    for group in ("give get receive", "sell buy", "teach learn"):
        assert len(set(map(is_held_out, group.split()))) == 1


@pytest.mark.slow
def test_no_verb_is_both_trained_and_measured_on(bundled_parser):
    verbs = {
        "hug": "hugged",
        "chase": "chased",
        "help": "helped",
        "call": "called",
        "follow": "followed",
        "ask": "asked",
    }
    texts = {verb: f"{FILLER * 7}Lucy {past} her father. {FILLER * 7}" for verb, past in verbs.items()}
    passages = bundled_parser.parse(list(texts.values()))
    trained, measured = (
        {
            verb
            for row in question_rows(passages, held_out=held_out)
            for verb, past in verbs.items()
            if past in row.passage
        }
        for held_out in (False, True)
    )
    assert trained and measured and not trained & measured
