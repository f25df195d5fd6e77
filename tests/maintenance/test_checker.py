"""The checker's training cases, and the labels that their tokens get."""

from collections import defaultdict
from random import Random

import pytest
import torch

import tiny
from framesem.checking.labels import LABELS
from framesem.checking.queries import QueryEncoder
from framesem.checking.retrieval import SourceIndex
from maintenance.checker.cases import CONTRADICTED, NO_CLAIM, NOT_FOUND, SUPPORTED, Case, Piece, marked_claim
from maintenance.checker.edits import corrupted
from maintenance.checker.features import case_features
from maintenance.checker.grammar import Grammar
from maintenance.checker.mixing import training_cases
from maintenance.checker.training import CheckerRecipe, train_checker, untrained_checker

FACTS = [
    "The chair, Ann Taylor, said the cost of grain was 45 dollars, which upset the farmers.",
    "Mark Green, a driver, and Rosa Black, said the price for that is high with winter roads.",
    "A trip of days with Omar White, or Lucy Brown, means that you must fill the tank.",
]


@pytest.fixture
def grammar():
    plain = {"news": FACTS * 3, "dialogue": ["Find me a film."], "questions": ["Who won?"]}
    return Grammar(defaultdict(list, plain), Random(0))


def features_of(case):
    return case_features(case, SourceIndex(case.source), QueryEncoder(tiny.tokenizer(), 50))


def names(mask):
    return {label for label, is_right in zip(LABELS, mask, strict=True) if is_right}


def test_a_claim_has_its_worst_label_and_only_the_wrong_word_is_wrong():
    claims = [[Piece("We ran!", NO_CLAIM)], marked_claim("The [[dog]] ran.", CONTRADICTED), [Piece("A man ran.")]]
    claims.append([Piece("They sold cake.", NOT_FOUND, exact=False)])
    tokenizer = tiny.tokenizer()
    features = features_of(Case(["The man ran home."], claims))
    assert [names(one.labels) for one in features] == [NO_CLAIM, CONTRADICTED, SUPPORTED, NOT_FOUND]
    wrong = [
        one.input_ids[place] for one in features for place, mask in one.words.items() if "supported" not in names(mask)
    ]
    assert tokenizer.decode(wrong) == "dog"
    assert not features[-1].words, "where an error is not located, no word is labelled"


def test_an_edit_changes_the_claim_or_the_source_and_marks_the_change(grammar):
    for _ in range(50):
        case = corrupted(Case([FACTS[0]], [[Piece(FACTS[0])]]), grammar)
        before, wrong, after = case.claims[0]
        assert before.text + wrong.text + after.text != case.passages[0]
        assert FACTS[0].startswith(before.text) and FACTS[0].endswith(after.text) and "supported" not in wrong.labels


def test_every_template_is_filled_and_every_label_occurs(grammar):
    cases = training_cases(
        {}, grammar, {"plain": 3, "edited": 20, "edited_long": 0, "records": 300, "scenes": 300, "invented": 20}
    )
    pieces = [piece for case in cases for claim in case.claims for piece in claim]
    assert [piece.text for piece in pieces if set(piece.text) & set("{}|[")] == []
    assert set().union(*(piece.labels for piece in pieces)) == set(LABELS)


def test_training_fits_its_cases_and_changes_only_the_top_layer(tmp_path):
    labels = {"contradiction": 0, "entailment": 1, "neutral": 2}
    settings = {"label2id": labels, "id2label": dict(enumerate(labels)), "relative_attention": True}
    start = tiny.save_classifier(tmp_path, "deberta-v2", **settings)
    recipe = CheckerRecipe(str(tmp_path), 0, {}, {}, 50, 0, 1, 4, 2e-2, 100)
    claims = [[Piece("We ran!", NO_CLAIM)], marked_claim("The [[dog]] ran.", CONTRADICTED), [Piece("A man ran home.")]]
    features = features_of(Case(["The man ran home."], claims))
    model = train_checker(untrained_checker(recipe), [features] * 60, recipe)
    assert all(one.labels[model(torch.tensor([one.input_ids])).logits[0, 0].argmax()] for one in features)
    before, after = start.deberta.state_dict(), model.deberta.state_dict()
    assert {name.split(".")[2] for name in after if not torch.equal(before[name], after[name])} == {"1"}
