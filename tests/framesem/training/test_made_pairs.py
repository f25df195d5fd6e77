"""Rewrites of sentences that the bundled parser reads, against what a reader would write."""

import pytest

from framesem import InputError, training
from framesem._tables.examples import Example
from framesem._tables.labels import LabelSet
from framesem.training._made_pairs.rewrites import FROM_FRAMES
from framesem.training._matching.made_pairs import made_pairs

pytestmark = pytest.mark.download


def rewrites(annotation):
    return dict(rewrite for rule in FROM_FRAMES for rewrite in rule(annotation))


@pytest.mark.parametrize(
    ("text", "rewrite", "means_the_same"),
    [
        ("Are there flights from Rome to Oslo?", "Are there flights from Oslo to Rome?", False),
        ("Are there flights from Rome to Oslo?", "Are there flights to Oslo from Rome?", True),
        ("She helped me.", "I helped her.", False),
        ("Ann married Bo.", "Bo married Ann.", True),
        ("Is tea or coffee better?", "Is coffee or tea better?", True),
        ("We met Ann in Paris.", "In Paris, we met Ann.", True),
        ("On Monday, the man sold a car.", "The man sold a car on Monday.", True),
        ("The boys are eating a cake.", "A cake is being eaten by the boys.", True),
        ("A man throws two balls.", "Two balls are thrown by a man.", True),
    ],
)
def test_a_rewrite_and_its_label(bundled_parser, text, rewrite, means_the_same):
    assert rewrites(bundled_parser.parse(text))[rewrite] == means_the_same


def test_nothing_else_is_made(bundled_parser):
    assert rewrites(bundled_parser.parse("The dog chased the man.")) == {
        "The man chased the dog.": False,
        "The man was chased by the dog.": True,
        "The dog was chased by the man.": False,
    }
    assert [rewrites(found) for found in bundled_parser.parse(["", "?!", "Who chased whom?"])] == [{}] * 3


@pytest.mark.parametrize(
    ("names", "same", "different"),
    [
        (["Duplicate", "Not duplicate"], "Duplicate", "Not duplicate"),
        (["0", "1"], "1", "0"),
        (["contradiction", "neutral", "entailment"], "entailment", "contradiction"),
    ],
)
def test_the_pairs_take_the_tasks_own_labels(bundled_parser, names, same, different):
    rows = [Example("The dog chased the man.", "", None, {}, "row 1")]
    data = training.DataArguments(made_pairs="frames", max_made_pairs=9)
    made = {
        frozenset({row.text, row.text_pair}): row.label
        for row in made_pairs(rows, LabelSet(names), data, bundled_parser.parse)
    }
    assert made[frozenset({rows[0].text, "The man chased the dog."})] == different
    assert made[frozenset({rows[0].text, "The man was chased by the dog."})] == same
    with pytest.raises(InputError, match="--made_pairs_labels"):
        made_pairs(rows, LabelSet(["red", "green"]), data, bundled_parser.parse)
