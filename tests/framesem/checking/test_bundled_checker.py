"""The bundled checker on documents and answers as users bring them."""

import pytest

from document_claims import CONFLICTING, NO_CLAIMS, SHORT_ANSWERS, TWINS
from framesem import load_checker

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def check():
    checker = load_checker()
    return lambda source, claim, question=None: checker({"source": source, "claim": claim, "question": question})


@pytest.mark.parametrize("name", TWINS)
def test_the_false_claim_fails_and_its_true_twin_passes(name, check):
    source, false, true = TWINS[name]
    assert check(source, false)["label"] in ("contradicted", "not_found")
    assert check(source, true)["label"] == "supported"


@pytest.mark.parametrize(("source", "question", "false", "true"), SHORT_ANSWERS)
def test_a_short_answer_is_judged_with_its_question(source, question, false, true, check):
    assert [check(source, answer, question)["label"] for answer in (false, true)] == ["contradicted", "supported"]


@pytest.mark.parametrize("answer", NO_CLAIMS)
def test_a_courtesy_a_question_or_a_refusal_claims_nothing(answer, check):
    assert check(CONFLICTING[0], answer)["label"] == "no_claim"


@pytest.mark.parametrize(("claimed", "other"), [(0, 2), (2, 0)])
def test_passages_that_contradict_each_other_are_both_reported(claimed, other, check):
    verdict = check(CONFLICTING, CONFLICTING[claimed])
    sides = {
        name: [verdict.source[slice(*span)] for span in spans]
        for name, spans in verdict["sentences"][0]["conflict"].items()
    }
    assert verdict["label"] == "contradicted"
    assert sides == {"supporting": [CONFLICTING[claimed]], "contradicting": [CONFLICTING[other]]}
    assert check([CONFLICTING[claimed], "We pay refunds to your card."], CONFLICTING[claimed])["label"] == "supported"


@pytest.mark.parametrize(
    ("source", "false", "true"),
    [
        (
            {"carrier": "DPD", "signature_required": False, "city": "Bath"},
            "A signature is required on delivery.",
            "No signature is required.",
        ),
        (
            "Tom: Who takes the budget?\nAnn: Good question. That is late. I can finish it by Friday.\nTom: Thanks.",
            "Tom will finish the budget by Friday.",
            "Ann can finish the budget by Friday.",
        ),
        ("A man plays a guitar in the street.", "A man plays a guitar to earn money.", "Someone is making music."),
    ],
)
def test_a_false_field_a_promise_late_in_a_turn_and_a_plausible_guess(source, false, true, check):
    assert [check(source, claim)["label"] == "supported" for claim in (false, true)] == [False, True]


def test_a_wrong_citation_is_a_finding_of_its_own(check):
    verdict = check(CONFLICTING[:2], "You get your refund within 14 days [1]. The shop is located in Leeds [1].")
    assert verdict["label"] == "supported"
    assert [sentence.get("wrong_citations") for sentence in verdict["sentences"]] == [None, [1]]


def test_twelve_true_sentences_pass_and_the_invented_words_of_a_thirteenth_are_marked(check):
    towns = ["Leeds", "York", "Bath", "Hull", "Derby", "Luton", "Dover", "Ely", "Wells", "Ripon", "Truro", "Perth"]
    source = " ".join(f"The {town} branch employs {10 + 3 * number} people." for number, town in enumerate(towns))
    answer = " ".join(f"There are {10 + 3 * number} staff in {town}." for number, town in enumerate(towns))
    assert check(source, answer)["label"] == "supported"
    (difference,) = check(source, f"{answer} The Leeds branch employs 10 people and sells bicycles.")["differences"]
    marked = " ".join(phrase["text"] for phrase in difference["claim"])
    assert difference["kind"] == "added" and "bicycles" in marked and "Leeds" not in marked


def test_it_finds_a_wrong_number_deep_in_a_source(check):
    filler = "".join(f"Shop {number} was repainted. " for number in range(40))
    source = f"{filler}The  firm bought\nthe mill for 7 million pounds. {filler}"
    assert check(source, "The firm purchased the mill.")["label"] == "supported"
    assert check(source, "Penguins eat krill.")["label"] == "not_found"
    claim = "Shop 3 was repainted. The firm bought the mill for **5** million pounds."
    verdict = check(source, claim)
    assert [sentence["label"] for sentence in verdict["sentences"]] == ["supported", "contradicted"]
    ((start, end),), (difference,) = verdict["evidence"], verdict["differences"]
    assert source[start:end] == "The  firm bought\nthe mill for 7 million pounds." and difference["kind"] == "number"
    assert (difference["source"][0]["start"], difference["claim"][0]["start"]) == (
        source.index("7 mil"),
        claim.index("5"),
    )


def test_it_names_a_wrong_doer_and_a_dropped_not_and_joins_two_passages(check):
    source = [
        "In March the bakery bought a flour mill. Its Carlisle site makes all the gluten-free bread.",
        "The board will not pay a dividend this year.",
        "Helen has run the finance team for years. The Carlisle site will close in August.",
    ]
    for claim, kind in (
        ("A flour mill bought the bakery.", "swapped_roles"),
        ("The board will pay a dividend.", "negation"),
    ):
        verdict = check(source, claim)
        assert (verdict["label"], verdict["differences"][0]["kind"]) == ("contradicted", kind)
    verdict = check(source, "The site that makes the gluten-free bread will shut in August.")
    assert verdict["label"] == "supported"
    assert [verdict.source[start:end] for start, end in verdict["evidence"]] == [
        "In March the bakery bought a flour mill.",
        "Its Carlisle site makes all the gluten-free bread.",
        "The Carlisle site will close in August.",
    ]
