"""The check's steps, with a judge and an embedder whose answers the tests choose."""

import numpy as np
import pytest

from framesem.checking.display import Verdict, verdict_lines
from framesem.checking.judges import Reading
from framesem.checking.retrieval import Source
from framesem.checking.verdicts import claim_verdict, deciding, label_of, support, telling


def texts(sentences):
    return [sentence.text for sentence in sentences]


def no_meaning(sentences):
    return np.zeros((len(sentences), 2))


def test_two_passages_far_apart_and_the_name_for_a_pronoun():
    filler = "".join(f"Room {number} was painted. " for number in range(500))
    text = f"Carlisle bakes the gluten-free range. {filler}Ann runs Carlisle. She will shut it in May. {filler}"
    passages = Source(text, no_meaning).passages("Who bakes the gluten-free range shuts in May.", np.zeros(2))
    first, both, *_ = map(texts, passages.premises)
    assert first == ["Carlisle bakes the gluten-free range."]
    assert both == [*first, "Ann runs Carlisle.", "She will shut it in May."]


def test_a_passage_is_found_by_its_meaning_when_no_word_is_shared():
    source = Source("Cats purr. Invoices are payable monthly.", lambda _: np.eye(2))
    passages = source.passages("Settle bills often.", np.array([0.6, 0.8]))
    assert texts(passages.premises[0]) == texts(passages.premises[1]) == ["Invoices are payable monthly."]
    assert passages.similarity == 0.8 and texts(passages.premises[3]) == ["Cats purr."]


@pytest.mark.parametrize(
    ("claim", "is_another"),
    [
        ("It cost £5.7 million.", True),
        ("It cost £7.50 million, for 1200 ovens.", False),
        ("It has 200 ovens.", True),
        ("It has 25 vans and 3 shops.", False),
        ("It cost nearly £8 million.", False),
        ("It cost £7.5 million for 1,200 ovens in 2020.", False),
    ],
)
def test_a_number_that_the_source_gives_otherwise(claim, is_another):
    source = Source("It cost £7.5 million, with 1,200 ovens. It has twenty-five vans and three shops.", no_meaning)
    assert source.gives_another_number(claim, source.sentences[:1]) == is_another


@pytest.mark.parametrize(
    ("stated", "claim", "is_another"),
    [
        ("£1,100,000", "£1.1 million", False),
        ("£1.1m", "£1,100,000", False),
        ("two hundred", "200", False),
        ("the twenty-first", "the 21st", False),
        ("£1,100,000", "£11 million", True),
        ("1.1 miles", "1,100,000", True),
    ],
)
def test_a_number_that_is_only_written_otherwise(stated, claim, is_another):
    source = Source(f"In 2020 it was {stated}.", no_meaning)
    assert source.gives_another_number(f"It was {claim}.", source.sentences) == is_another


def test_support_is_the_best_entailment_and_a_share_for_no_contradiction():
    readings = [Reading(0.1, 0.3), Reading(0.6, 0.1), Reading(0.2, 0.2), Reading(0.8, 0.0)]
    assert support("Ann left.", readings) == pytest.approx(2 / 3 * 0.8 + 1 / 3 * (1 - 0.1))
    assert support("She left.", readings) == pytest.approx(0.9 * support("Ann left.", readings))
    assert support("Sheep left.", [Reading(0.7, None)]) == 0.7
    assert support("Ann left.", [Reading(0.0, 0.0)]) == 1 / 3, "a neutral premise is no support"


@pytest.mark.parametrize(
    ("score", "contradiction", "similarity", "label"),
    [
        (0.5, 0, 0, "supported"),
        (0.1, 0.8, 0.6, "contradicted"),
        (0.1, 0.8, 0.1, "not_found"),
        (0.1, 0.2, 0.6, "not_found"),
    ],
)
def test_only_a_passage_on_the_topic_contradicts(score, contradiction, similarity, label):
    assert label_of(score, [Reading(0.1, contradiction)], similarity, 0.5) == label


def test_the_evidence_is_the_first_premise_that_decides():
    readings = [Reading(0.1, 0.2), Reading(0.6, 0.1), Reading(0.9, 0.3)]
    assert (deciding("supported", readings), deciding("contradicted", readings)) == (1, 2)


def test_added_words_are_named_only_where_nothing_conflicts():
    early, late = {"start": 0}, {"start": 9}
    number = {"kind": "number", "source": [early], "claim": [late]}
    added = {"kind": "added", "source": [], "claim": [early]}
    assert telling([number, added], "contradicted") == [number]
    assert telling([added], "contradicted") == [added]
    assert telling([number, added], "not_found") == [added | {"claim": [early, late]}]
    assert telling([number | {"kind": "negation"}], "not_found") == []


def test_a_claim_is_as_good_as_its_weakest_sentence():
    def sentence(label, score, start):
        return {"label": label, "score": score, "evidence": [[start, start + 5]], "differences": []}

    missing, denied = sentence("not_found", 0.1, 0), sentence("contradicted", 0.2, 10)
    verdict = claim_verdict([sentence("supported", 0.9, 20), missing, denied])
    assert (verdict["label"], verdict["evidence"]) == ("contradicted", [[10, 15]])
    assert 0.0999 < verdict["score"] < 0.1
    surer, weaker = (claim_verdict([missing, sentence("supported", score, 20)]) for score in (0.9, 0.6))
    assert surer["label"] == "not_found" and surer["score"] > weaker["score"]


def test_the_differing_words_are_marked_and_markup_stays_text():
    source = "It cost\n7 <b>pounds</b>. Rain fell. No\x1b[2J more."
    number = {"kind": "number", "source": [{"start": 8, "end": 9}], "claim": [{"start": 13, "end": 14}]}
    sentence = {"start": 5, "text": "It cost 5 <i>.", "label": "contradicted", "score": 0.25, "differences": [number]}
    verdict = Verdict(claim_verdict([sentence | {"evidence": [[0, 24], [36, 48]]}]), source)
    assert list(verdict_lines(verdict)) == [
        "contradicted 0.250  (number)",
        "  Claim:    It cost [[5]] <i>.",
        "  Evidence: It cost [[7]] <b>pounds</b>. … No\\x1b[2J more.",
    ]
    page = verdict._repr_html_()
    assert "It cost <mark>5</mark> &lt;i&gt;." in page and "<mark>7</mark> &lt;b&gt;pounds" in page
