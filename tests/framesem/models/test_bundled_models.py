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


def test_a_split_target(bundled_parser):
    assert "gave up" in [frame.target_text for frame in bundled_parser.parse("He smoked, but he gave it up.").frames]


def test_the_readmes_match_and_its_export(capsys, tmp_path):
    pair = "A man is playing a guitar.", "Someone is making music."
    main(["match", *pair, "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["label"] == "entailment"

    main(["export", "fmsr-nli", str(tmp_path / "copy")])
    card = (ROOT / "model_cards/fmsr-nli.md").read_text()
    assert (tmp_path / "copy/README.md").read_text() == card.replace('repo = "fmsr-nli"', 'repo = "copy"')
    pairs = [pair, (pair[0], "Nobody is holding an instrument."), ("", "")]
    same, opposite, empty = load_pipeline(tmp_path / "copy")([{"text": a, "text_pair": b} for a, b in pairs])
    assert same["score"] == pytest.approx(answer["score"], abs=1e-4)
    assert opposite["label"] == "contradiction"
    assert 1 / 3 <= empty["score"] <= 1


@pytest.mark.parametrize(("model", "same"), [("fmsr-qqp", "duplicate"), ("fmsr-nli", "entailment")])
def test_a_match_depends_on_who_did_what(model, same):
    match = load_pipeline(model)
    for first, second, means_the_same in [
        ("The dog chased the man.", "The man chased the dog.", False),
        ("flights from Rome to Oslo", "flights from Oslo to Rome", False),
        ("The dog chased the man.", "The man was chased by the dog.", True),
        ("The dog chased the man on Monday.", "On Monday, the dog chased the man.", True),
        ("How can I learn to cook?", "How do I learn cooking?", True),
    ]:
        answer = match({"text": first, "text_pair": second})
        assert (answer["label"] == same) == means_the_same, second
        if model == "fmsr-qqp":
            assert match({"text": second, "text_pair": first}) == answer


@pytest.mark.parametrize(("model", "same"), [("fmsr-same", "duplicate"), ("fmsr-nli", "entailment")])
def test_the_defaults_mind_converses_opposites_and_the_end_of_a_long_text(model, same):
    match, opening = load_pipeline(model), "The weather was mild, and the roads were quiet that week. " * 12
    for first, second, means_the_same in [
        ("Ann sold Bo a car.", "Bo bought a car from Ann.", True),
        ("Ann sold Bo a car.", "Ann bought a car from Bo.", False),
        ("Ann lent Bo a bike.", "Bo borrowed a bike from Ann.", True),
        ("How do I lock my card?", "How do I unlock my card?", False),
        (" ", "a dog", False),
        ("flights from Rome to Oslo", "flights from Oslo to Rome", False),
        ("The dog chased the man.", "The man was chased by the dog.", True),
        (f"{opening}The bank approved the loan.", f"{opening}The bank did not approve the loan.", False),
    ]:
        answer = match({"text": first, "text_pair": second})
        assert (answer["label"] == same, "truncated" in answer) == (means_the_same, False), second
        if model == "fmsr-same":
            assert match({"text": second, "text_pair": first}) == answer


def test_an_answer_at_the_end_of_a_long_passage(capsys):
    passage = "It rained all day, and nobody went out. " * 70 + "At last Mia lent Leo her bicycle. She took the bus."
    choices = [f"--choice={choice}" for choice in ("an umbrella", "her bicycle", "a bus ticket")]
    main(["answer", "--passage", passage, "--question", "What did Leo borrow?", *choices, "--json"])
    assert json.loads(capsys.readouterr().out)["answer"] == "her bicycle"


def test_the_weights_stay_within_their_budget():
    budgets = {ROOT / "frame_parsing/bundled": 32} | dict.fromkeys((ROOT / "framesem/bundled").iterdir(), 10)
    budgets |= {ROOT / "framesem/bundled" / name: 4 for name in ("fmsr-nli", "fmsr-same")}
    budgets[ROOT / "framesem/bundled/ssmrc-mctest"] = 6
    for folder, megabytes in budgets.items():
        assert 10**5 < sum(file.stat().st_size for file in folder.rglob("*")) <= megabytes * 10**6, folder
