"""Rewrites of sentences that the bundled parser reads, against what a reader would write."""

import random
import re
from collections import Counter
from itertools import islice

import pytest

from framesem import InputError, training
from framesem.tables.examples import Example
from framesem.tables.labels import LabelSet
from framesem.training.matching.synthetic_rows import synthetic_rows
from framesem.training.synthetic_pairs.mixing import SyntheticPair, overlap
from framesem.training.synthetic_pairs.rewrites import rewrite_all
from framesem.training.synthetic_pairs.verbs import inflected
from maintenance.bundled_pairs.corpora import Source, detokenised, is_faithful_split
from maintenance.bundled_pairs.templates import from_templates
from maintenance.bundled_pairs.training_set import as_rows, overlap_auc, parsed_pairs, unparsed_pairs

pytestmark = pytest.mark.slow

SAME = [
    ("voice", "The boys are eating a cake.", "A cake is being eaten by the boys."),
    ("voice", "A man throws two balls.", "Two balls are thrown by a man."),
    ("voice", "I was helped by the nurse.", "The nurse helped me."),
    ("dative", "Anna sent the report to the manager.", "Anna sent the manager the report."),
    ("dative", "Can you send me a new card?", "Can you send a new card to me?"),
    ("converse", "Anna sold a car to Ben.", "Ben bought a car from Anna."),
    ("converse", "The owner received the report from our client.", "Our client gave the report to the owner."),
    ("converse", "She taught the rules to us.", "We learned the rules from her."),
    ("converse", "The farm was sold to Peter.", "The farm was bought by Peter."),
    ("adjunct", "We met Ann in Paris.", "In Paris, we met Ann."),
    ("adjunct", "On Monday, the man sold a car.", "The man sold a car on Monday."),
    ("conjuncts", "Is tea or coffee better?", "Is coffee or tea better?"),
    ("symmetric", "Ann married Bo.", "Bo married Ann."),
    ("split", "I ordered a card and paid the fee.", "I ordered a card. I paid the fee."),
    ("from_to_order", "Are there flights from Rome to Oslo?", "Are there flights to Oslo from Rome?"),
    ("synonym", "They built a bridge.", "They constructed a bridge."),
    ("contraction", "My card does not work.", "My card doesn't work."),
    ("reworded_negation", "I can't find my card.", "I am unable to find my card."),
]
DIFFERENT = [
    ("swap", "She helped me.", "I helped her."),
    ("swap", "Anna sold a car to Ben.", "Ben sold a car to Anna."),
    ("swap", "He joined in 1999 and left in 2003.", "He joined in 2003 and left in 1999."),
    ("swap", "Book two rooms for three nights.", "Book three rooms for two nights."),
    ("swap", "An old man bought a new car.", "A new man bought an old car."),
    ("from_to", "Are there flights from Rome to Oslo?", "Are there flights from Oslo to Rome?"),
    ("negation", "The station broadcasts a signal.", "The station does not broadcast a signal."),
    ("negation", "The machine didn't give me the money.", "The machine gave me the money."),
    ("opposite", "How do I lock my card?", "How do I unlock my card?"),
    ("opposite", "Add milk to my list.", "Remove milk from my list."),
]


def rewrites(annotation):
    return {found.text: (found.kind, found.means_the_same) for found in rewrite_all([annotation])[0].rewrites}


@pytest.mark.parametrize(("kind", "text", "rewrite"), SAME + DIFFERENT)
def test_a_rewrite_and_its_label(bundled_parser, kind, text, rewrite):
    assert rewrites(bundled_parser.parse(text))[rewrite] == (kind, (kind, text, rewrite) in SAME)


@pytest.mark.parametrize(
    ("kind", "text", "pattern"),
    [
        ("number", "Send 20 euros.", r"Send [13-5]0 euros\."),
        ("date", "It opened in 1990.", r"It opened in 19(8\d|9[1-9])\."),
        ("date", "I leave on Monday.", r"I leave on (?!Mon)\w+day\."),
        ("thing", "I forgot my password.", r"I forgot my (pin|username)\."),
    ],
)
def test_one_detail_changes(bundled_parser, kind, text, pattern):
    (made,) = [made for made, about in rewrites(bundled_parser.parse(text)).items() if about == (kind, False)]
    assert re.fullmatch(pattern, made)


def test_a_name_gives_way_to_one_of_its_kind(bundled_parser):
    texts = [f"{name} lived in {place}." for name, place in [("Tom Hill", "Rome"), ("Eva Lang", "Oslo")]]
    texts += [text.replace("lived", verb) for text in texts for verb in ("worked", "died", "studied")]
    made = [found for text in rewrite_all(bundled_parser.parse(texts)) for found in text.rewrites]
    assert (renamed := [found.text for found in made if found.kind == "name"])
    assert all(re.fullmatch(r"Tom Hill \w+ in Oslo\.|Eva Lang \w+ in Rome\.", text) for text in renamed)


def test_nothing_else_is_made(bundled_parser):
    assert rewrites(bundled_parser.parse("The dog chased the man.")) == {
        "The man chased the dog.": ("swap", False),
        "The man was chased by the dog.": ("voice", True),
        "The dog did not chase the man.": ("negation", False),
    }
    assert [rewrites(found) for found in bundled_parser.parse(["", "?!", "Who chased whom?", "²"])] == [{}] * 4


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Ann met Bo.", "swap"),
        ("Ann and Bo sang.", "swap"),
        ("Ann and Bo came first and second respectively.", "conjuncts"),
        ("Prices range from 5 to 9.", "from_to"),
        ("Is the shop open?", "opposite"),
    ],
)
def test_a_change_that_would_get_the_wrong_label_is_not_made(bundled_parser, text, kind):
    assert kind not in [found for found, _ in rewrites(bundled_parser.parse(text)).values()]


def test_verb_forms():
    forms = ("s", "ing", "past", "participle")
    assert [" ".join(inflected(verb, form) for form in forms) for verb in ("carry", "stop", "undertake", "tie")] == [
        "carries carrying carried carried",
        "stops stopping stopped stopped",
        "undertakes undertaking undertook undertaken",
        "ties tying tied tied",
    ]


def test_tokenised_text_is_joined():
    assert detokenised("Ann 's well - known dog did n't cost $ 5 , I think .") == (
        "Ann's well-known dog didn't cost $5, I think."
    )


def test_an_editors_split_counts_only_if_it_adds_nothing():
    whole = "Ann was born in Rome and lives in Oslo."
    assert is_faithful_split(whole, "Ann was born in Rome. She lives in Oslo.")
    assert not is_faithful_split(whole, "Ann was born in Rome. She lives alone in Oslo.")


def test_overlap():
    assert [overlap("a b c", "A c b.", length) for length in (1, 2)] == [1, 0]
    assert overlap("a b c", "a b d e f", 1) == 0.5
    assert overlap_auc([SyntheticPair("a b", "a b", True, (), ""), SyntheticPair("a b", "a c", False, (), "")], 1) == 1


@pytest.fixture(scope="module")
def parsed(bundled_parser):
    chance = random.Random(0)
    texts = from_templates("sentence", 90, chance) + from_templates("request", 30, chance)
    return [Source(text, "mnli") for text in texts], bundled_parser.parse(texts)


def test_labels_are_balanced_and_overlap_tells_little(parsed):
    pairs = list(islice(parsed_pairs(*parsed, (), random.Random(0)), 200))
    assert Counter(pair.means_the_same for pair in pairs) == {True: 100, False: 100}
    assert {("swap", "voice"), ("swap", "converse")} <= {pair.rewrites for pair in pairs}
    assert abs(overlap_auc(pairs, 1) - 0.5) < 0.1
    splits = {(pair.original, row["split"]) for pair, row in zip(pairs, as_rows(pairs, parsed[0]), strict=True)}
    assert len(splits) == len(dict(splits))
    assert {split for _, split in splits} == {"train", "dev"}


def test_unseen_verbs_are_in_no_pair_that_moves_roles(parsed):
    def kinds_with_sell(unseen):
        pairs = parsed_pairs(*parsed, unseen, random.Random(0))
        return {kind for pair in pairs if re.search(r"\b(sell|sold)", " ".join(pair[:2])) for kind in pair.rewrites}

    assert {"swap", "converse"} <= kinds_with_sell(())
    assert not {"swap", "converse", "voice", "dative"} & kinds_with_sell(["sell"])


def test_the_control_only_exchanges_words():
    sources = [Source(f"We saw {number} cats and dogs in town.", "mnli") for number in range(40)]
    pairs = list(unparsed_pairs(sources, (), random.Random(0)))
    assert [pair.means_the_same for pair in pairs] == [False, True] * 20
    assert all(pair.text != pair.text_pair and overlap(*pair[:2], 1) == 1 for pair in pairs)
    assert all("dogs and cats" in pair.text + pair.text_pair for pair in pairs[1::2])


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
    data = training.DataArguments(synthetic_pairs="frames", max_synthetic_pairs=9)
    made = {
        frozenset({row.text, row.text_pair}): row.label
        for row in synthetic_rows(rows, LabelSet(names), data, bundled_parser.parse)
    }
    assert made[frozenset({rows[0].text, "The man chased the dog."})] == different
    assert made[frozenset({"The man chased the dog.", "The man was chased by the dog."})] == different
    assert made[frozenset({rows[0].text, "The man was chased by the dog."})] == same
    with pytest.raises(InputError, match="--synthetic_pairs_labels"):
        synthetic_rows(rows, LabelSet(["red", "green"]), data, bundled_parser.parse)
