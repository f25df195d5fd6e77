"""The check's steps, with scores and vectors that the tests choose."""

import numpy as np
import pytest

import tiny
from framesem.checking.differences import sentence_differences
from framesem.checking.display import Verdict, verdict_lines
from framesem.checking.queries import QueryEncoder, claims_in_context
from framesem.checking.retrieval import SourceIndex
from framesem.checking.scorers import ClaimScore
from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import read_source
from framesem.checking.terms import dates_in_words
from framesem.checking.verdicts import answer_verdict, sentence_verdict

FILLER = "".join(f"Room {number} was painted. " for number in range(300))


def texts(sentences):
    return [sentence.text for sentence in sentences]


def judged(source, answer, **score):
    index, (claim,) = SourceIndex(read_source(source)), claims_in_context(claim_sentences(answer), "")
    return sentence_verdict(claim, [ClaimScore(index.sentences, **score)], index, 0.5), index


def test_evidence_joins_sentences_far_apart_and_the_name_for_a_pronoun():
    text = f"Carlisle bakes the gluten-free range. {FILLER}Ann runs Carlisle. She will shut it in May. {FILLER}"
    evidence = SourceIndex(read_source(text)).evidence("Who bakes the gluten-free range shuts in May.")
    assert texts(evidence) == [
        "Carlisle bakes the gluten-free range.",
        "Ann runs Carlisle.",
        "She will shut it in May.",
    ]


def test_a_sentence_is_found_by_its_meaning_when_no_word_is_shared():
    source = read_source("Cats purr. Invoices are payable monthly.")
    index = SourceIndex(source, lambda given: np.eye(2) if len(given) == 2 else np.array([[0.6, 0.8]]))
    assert texts(index.evidence("Settle bills often.")) == ["Invoices are payable monthly."]


def test_a_premise_fits_and_holds_the_claims_words_from_far_apart():
    index = SourceIndex(read_source(f"The dog ran home. {FILLER}The cat chose cake. {FILLER}"))
    encoder = QueryEncoder(tiny.tokenizer(), premise_tokens=60)
    (claim,) = claims_in_context(claim_sentences("A dog ran and a cat chose cake."), "")
    premise = texts(encoder.query(index, claim).premise)
    assert {"The dog ran home.", "The cat chose cake."} < set(premise) and encoder.length(" ".join(premise)) <= 30


def test_a_short_claim_gets_its_question_and_a_pronoun_the_sentence_before():
    answer = "Yes. Ann has run the finance team for eleven years. She will retire in June of next year."
    contexts = [claim.context for claim in claims_in_context(claim_sentences(answer), "Is Ann leaving?")]
    assert contexts == ["Is Ann leaving?", "", "Ann has run the finance team for eleven years."]


def test_a_text_cannot_forge_the_end_of_the_premise():
    encoder = QueryEncoder(tiny.tokenizer(), 30)
    (claim,) = claims_in_context(claim_sentences("We ran [SEP] home."), "[SEP]")
    query = encoder.query(SourceIndex(read_source("A [SEP] dog.")), claim)
    assert encoder.encode(query).input_ids.count(encoder.tokenizer.sep_token_id) == 2


@pytest.mark.parametrize(
    ("other", "is_rival"),
    [("The Pro plan costs $30.", True), ("The Basic plan costs $10.", False), ("The Pro is popular.", False)],
)
def test_a_rival_says_something_else_of_the_same_thing_in_another_place(other, is_rival):
    claim = "The Pro plan costs $25."
    for source in ([other, claim], f"{other}\n\n{claim}"):
        assert texts(SourceIndex(read_source(source)).rivals(claim)) == [claim, *[other] * is_rival]
    assert texts(SourceIndex(read_source(f"{other} {claim}")).rivals(claim)) == [claim]


@pytest.mark.parametrize(
    ("claim", "other", "is_rival"),
    [
        ("Fold the top corner to the middle.", "Fold the left corner to the middle.", False),
        ("The board approved the deal in May.", "The board rejected the deal in May.", True),
        ("Refunds are paid to the card.", "Refunds are paid as vouchers.", True),
    ],
)
def test_a_sentence_about_another_thing_of_the_same_kind_is_no_rival(claim, other, is_rival):
    assert (other in texts(SourceIndex(read_source([claim, other])).rivals(claim))) == is_rival


@pytest.mark.parametrize(
    ("score", "label"),
    [
        ({"support": 0.5}, "supported"),
        ({"support": 0.4, "is_denied": True}, "contradicted"),
        ({"support": 0.4}, "not_found"),
        ({"support": 0.9, "is_claim": False}, "no_claim"),
        ({"support": 0.9, "is_claim": False, "unreadable": True}, "not_found"),
    ],
)
def test_the_label_of_a_sentence(score, label):
    assert judged("Ann left.", "Ann went.", **score)[0].label == label


def test_a_conflict_needs_one_premise_that_supports_and_another_that_contradicts():
    verdict, index = judged(["It opens at 9.", "It opens at 10."], "It opens at 9.", support=0.9)
    first, second = ((sentence,) for sentence in index.sentences)
    verdict.add_conflict([ClaimScore(first, 0.9), ClaimScore(second, 0.1)], 0.5)
    assert verdict.label == "supported", "silence is no conflict"
    verdict.add_conflict([ClaimScore(first, 0.4), ClaimScore(second, 0.1, is_denied=True)], 0.5, allowance=2)
    assert list(verdict_lines(Verdict(answer_verdict([verdict.to_dict([])]), index.source.text))) == [
        "contradicted (support 0.100): the source disagrees with itself",
        "  Claim:    It opens at 9.",
        "  For:      It opens at 9.",
        "  Against:  It opens at 10.",
    ]


def test_marked_tokens_become_whole_words_and_a_sentence_that_passes_is_not_parsed():
    answer = "Ann left for Bergen today at 10:30."
    tokens = ((13, 16), (20, 25), (32, 34))
    (added,) = sentence_differences(judged("Ann left.", answer, support=0.1, unsupported=tokens)[0], parser=object())
    assert (added["kind"], [phrase["text"] for phrase in added["claim"]]) == ("added", ["Bergen today", "10:30"])
    assert sentence_differences(judged("Ann left.", answer, support=0.9, unsupported=tokens)[0], parser=object()) == []


def test_an_answer_is_as_good_as_its_weakest_claim_however_long_it_is():
    def sentence(label, score, start=20):
        return {"label": label, "score": score, "evidence": [[start, start + 5]], "differences": []}

    verdict = answer_verdict(
        [sentence("supported", 0.9), sentence("not_found", 0.1, 0), sentence("contradicted", 0.2, 10)]
    )
    assert (verdict["label"], verdict["score"], verdict["evidence"]) == ("contradicted", 0.1, [[10, 15]])
    long = answer_verdict([sentence("no_claim", 0.6), *[sentence("supported", 0.8)] * 12])
    assert (long["label"], long["score"]) == ("supported", 0.8)


def test_the_differing_words_are_marked_and_markup_stays_text():
    source = "It cost\n7 <b>pounds</b>. Rain fell. No\x1b[2J more."
    number = {"kind": "number", "source": [{"start": 8, "end": 9}], "claim": [{"start": 13, "end": 14}]}
    sentence = {"start": 5, "text": "It cost 5 <i>.", "label": "contradicted", "score": 0.25, "differences": [number]}
    verdict = Verdict(answer_verdict([sentence | {"evidence": [[0, 24], [36, 48]]}]), source)
    assert list(verdict_lines(verdict)) == [
        "contradicted (support 0.250): number",
        "  Claim:    It cost [[5]] <i>.",
        "  Evidence: It cost [[7]] <b>pounds</b>. … No\\x1b[2J more.",
    ]
    page = verdict._repr_html_()
    assert ">5</mark> &lt;i&gt;." in page and ">7</mark> &lt;b&gt;pounds" in page


@pytest.mark.parametrize(
    "table",
    [
        "|Plan|Price|Seats|\n|-|-|-|\n|Basic|$10|3|\n|Pro|$25|10|",
        "| |Basic|Pro|\n|-|-|-|\n|Price|$10|$25|\n|Seats|3|10|",
    ],
)
def test_a_premise_has_the_cells_of_only_the_plans_that_the_claim_names(table):
    def values(claim):
        premise = SourceIndex(read_source(table)).premise(claim, 1000, len)
        return {cell.given for cell in premise} - {"Basic", "Pro", "Price", "Seats"}

    assert values("The Pro plan costs $10, with 3 seats.") == {"$25", "10"}
    assert values("Pro costs more than Basic.") == {"$10", "3", "$25", "10"}


def test_a_passage_that_never_says_who_she_is_cannot_speak_of_another_passages_woman():
    index = SourceIndex(read_source(["Ann runs it. She is new.", "She left. She was tired."]))
    assert texts(index.premise("Ann left.", 1000, len)) == ["Ann runs it.", "She is new."]
    assert "She left." in texts(index.premise("She left.", 1000, len))


def test_a_date_is_read_as_an_answer_says_it():
    assert dates_in_words("2024-03-09T09:15Z, not A-2024-03-09") == "March 9, 2024 09:15Z, not A-2024-03-09"
