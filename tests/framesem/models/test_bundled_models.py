"""The trained models, on sentences whose answers are beyond doubt."""

import json
from pathlib import Path

import pytest

from framesem import load_pipeline
from framesem.cli.main import main

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]


def roles(annotation, name):
    (frame,) = (frame for frame in annotation.frames if frame.frame == name)
    return {element.role: element.text for element in frame.elements}


@pytest.mark.parametrize("retype", [str, str.lower, str.upper])
def test_who_did_what_to_whom(bundled_parser, retype):
    sale = bundled_parser.parse(retype("It’s late. The farmer sold a horse to his neighbour."))
    expected = {"Seller": "The farmer", "Goods": "a horse", "Buyer": "to his neighbour"}
    assert roles(sale, "Commerce_sell") == {role: retype(filler) for role, filler in expected.items()}


def test_syntax_and_the_flat_table(bundled_parser):
    annotation = bundled_parser.parse("They chose cakes.")
    assert [(word.lemma, word.pos, word.dep, word.head) for word in annotation.words] == [
        ("they", "PRON", "nsubj", 1),
        ("choose", "VERB", "root", None),
        ("cake", "NOUN", "obj", 1),
        (".", "PUNCT", "punct", 1),
    ]
    columns = "frame", "lexical_unit", "role", "core_type", "head_lemma"
    rows = [tuple(record[column] for column in columns) for record in annotation.to_records()]
    assert ("Choosing", "choose.v", "Chosen", "Core", "cake") in rows


def test_context_decides_the_frame(bundled_parser):
    texts = ["She runs a small company.", "She runs across the field."]
    annotations = bundled_parser.parse(texts, targets=[[{"target": [[4, 8]]}]] * 2)
    assert annotations[0].frames[0].frame in ("Leadership", "Operating_a_system")
    assert annotations[1].frames[0].frame == "Self_motion"


@pytest.mark.parametrize(
    ("text", "target"), [("He figured it out.", "figured out"), ("She took her coat off.", "took off")]
)
def test_a_split_target(bundled_parser, text, target):
    assert target in [frame.target_text for frame in bundled_parser.parse(text).frames]


@pytest.fixture(scope="module")
def nli():
    return load_pipeline("fmsr-nli", device="cpu")


def as_inputs(pairs):
    return [{"text": first, "text_pair": second} for first, second, *_ in pairs]


def test_an_export_gives_the_same_three_labels_and_scores(nli, tmp_path):
    guitar = "A man is playing a guitar."
    pairs = [
        (guitar, "Someone is making music.", "entailment"),
        (guitar, "Nobody is holding an instrument.", "contradiction"),
        (guitar, "A man is playing a song for his daughter.", "neutral"),
    ]
    answers = nli(as_inputs(pairs))
    assert [answer["label"] for answer in answers] == [label for *_, label in pairs]

    main(["export", "fmsr-nli", str(tmp_path / "copy")])
    assert load_pipeline(tmp_path / "copy")(as_inputs(pairs)) == [pytest.approx(one, abs=1e-4) for one in answers]
    card = (ROOT / "model_cards/fmsr-nli.md").read_text()
    assert (tmp_path / "copy/README.md").read_text() == card.replace('repo = "fmsr-nli"', 'repo = "copy"')


WHO_DID_WHAT = [
    ("The dog chased the man.", "The man chased the dog.", False),
    ("flights from Rome to Oslo", "flights from Oslo to Rome", False),
    ("The dog chased the man.", "The man was chased by the dog.", True),
    ("The dog chased the man on Monday.", "On Monday, the dog chased the man.", True),
    ("How can I learn to cook?", "How do I learn cooking?", True),
]
OPENING = "The weather was mild, and the roads were quiet that week. " * 12
CONVERSES_AND_OPPOSITES = [
    ("Ann sold Bo a car.", "Bo bought a car from Ann.", True),
    ("Ann sold Bo a car.", "Ann bought a car from Bo.", False),
    ("Ann lent Bo a bike.", "Bo borrowed a bike from Ann.", True),
    ("How do I lock my card?", "How do I unlock my card?", False),
    (" ", "a dog", False),
    (f"{OPENING}The bank approved the loan.", f"{OPENING}The bank did not approve the loan.", False),
]


def test_entailment_depends_on_who_did_what(nli):
    pairs = WHO_DID_WHAT + CONVERSES_AND_OPPOSITES
    answers = nli(as_inputs(pairs))
    assert [answer["label"] == "entailment" for answer in answers] == [is_same for *_, is_same in pairs]
    assert not any("truncated" in answer for answer in answers)


@pytest.mark.parametrize(
    ("model", "pairs"), [("fmsr-same", WHO_DID_WHAT + CONVERSES_AND_OPPOSITES), ("fmsr-qqp", WHO_DID_WHAT)]
)
def test_duplicates_depend_on_who_did_what_and_not_on_the_order(model, pairs):
    match = load_pipeline(model, device="cpu")
    answers = match(as_inputs(pairs))
    assert [answer["label"] == "duplicate" for answer in answers] == [is_same for *_, is_same in pairs]
    backwards = match(as_inputs((second, first) for first, second, _ in pairs))
    assert [answer["score"] for answer in backwards] == pytest.approx([answer["score"] for answer in answers], abs=1e-5)


def test_an_answer_at_the_end_of_a_long_passage(capsys):
    passage = "It rained all day, and nobody went out. " * 70 + "At last Mia lent Leo her bicycle. She took the bus."
    choices = [f"--choice={choice}" for choice in ("an umbrella", "her bicycle", "a bus ticket")]
    main(["answer", "--passage", passage, "--question", "What did Leo borrow?", *choices, "--json"])
    assert json.loads(capsys.readouterr().out)["answer"] == "her bicycle"
