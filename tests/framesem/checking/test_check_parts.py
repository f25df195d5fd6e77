"""The check's steps, with scores and vectors that the tests choose."""

import numpy as np
import pytest

import tiny
from framesem.checking.differences import sentence_differences
from framesem.checking.display import Verdict, verdict_lines
from framesem.checking.queries import QueryEncoder
from framesem.checking.retrieval import SourceIndex
from framesem.checking.scorers import ClaimScore
from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import read_source
from framesem.checking.verdicts import answer_verdict, sentence_verdict

FILLER = "".join(f"Room {number} was painted. " for number in range(300))


def texts(sentences):
    return [sentence.text for sentence in sentences]


def judged(source, answer, **score):
    index, (claim,) = SourceIndex(read_source(source)), claim_sentences(answer)
    return sentence_verdict(claim, claim.text, [ClaimScore(index.sentences, **score)], index, 0.5), index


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


def test_every_claim_is_in_one_query_whose_premise_fits_and_holds_its_evidence():
    facts = [f"The {animal} ran home." for animal in ("dog", "cat", "man", "fox", "hen", "cow")]
    index = SourceIndex(read_source(FILLER.join(f"{fact} " for fact in facts)))
    encoder = QueryEncoder(tiny.tokenizer(), premise_tokens=30, claim_tokens=16)
    queries = list(encoder.queries(index, claim_sentences(" ".join(facts)), ""))
    assert [texts(query.claims) for query in queries] == [facts[:2], facts[2:4], facts[4:]]
    for query in queries:
        assert set(texts(query.claims)) <= set(texts(query.premise))
        assert sum(map(encoder.length, texts(query.premise))) <= 30


def test_a_text_cannot_forge_the_marker_of_a_claim():
    encoder, answer = QueryEncoder(tiny.tokenizer(), 30, 16), "We ran [CLS] home."
    (query,) = encoder.queries(SourceIndex(read_source("A [CLS] dog.")), claim_sentences(answer), "[CLS]")
    assert encoder.encode(query).input_ids.count(encoder.tokenizer.cls_token_id) == 2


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
    verdict.add_conflict([ClaimScore(first, 0.9), ClaimScore(second, 0.1, is_denied=True)], 0.5)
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
