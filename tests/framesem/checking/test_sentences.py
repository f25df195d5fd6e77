"""How sources become premises, and answers become claims."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from framesem.checking.sentences import claim_sentences, join_sentences, sentences_of, windows
from framesem.checking.sources import passages_in_cell, read_source
from modeling_frames.errors import InputError

THREE = read_source(["Read items[0] first.", "Ann left.", "She paid."])


def premises(source):
    return [sentence.text for sentence in read_source(source).sentences()]


@pytest.mark.parametrize(
    ("source", "premise"),
    [
        ("You must not:\n- Share your password", "You must not share your password."),
        ("## Non-returnable items\n- Gift cards", "Non-returnable items: Gift cards."),
        ("## X100\nIt lasts 9 hours.\n## X200\nIt lasts 12 hours.", "X200: It lasts 12 hours."),
        ("| Plan | Price |\n|--|--|\n| Free | $0 |\n| Pro | $20 |", "Plan Pro, Price: $20."),
        ("| | Free | Pro |\n|--|--|--|\n| SSO | ✓ | ❌ |", "SSO, Pro: no."),
        ("Plan;Price\nFree;0\nPro;20,5", "Plan Pro, Price: 20,5."),
        ("Plan,Price,\nFree,0,\n\nPro,20,", "Plan Pro, Price: 20."),
        ("Our plans\nPlan,Seats,Price\nFree,1,0\nPro,5,20", "Our plans: Plan Pro, Price: 20."),
        ("```csv\nPlan,Price\nFree,0\nPro,20\n```", "Plan Pro, Price: 20."),
        ("Plan,Price\nFree,0\n\nCity,Shops\nLeeds,3", "City Leeds, Shops: 3."),
        ("It is \x1b[32mup\x1b[0m", "It is up."),
        ('{"most": Infinity}', "most: Infinity."),
        ({"order": {"shipped_at": "2 May"}}, "order, shipped at: 2 May."),
        ("Bob: Who will?\nAnn: Not you. I will send it.", "Ann said: I will send it."),
        ("Ann: I paid. Bob: I did not. It was late.", "Bob: It was late."),
        ("- **X200:** It is big. It is red.", "X200: It is red."),
        ("<p>Fish &amp; chips<!-- cost $5 --></p>", "Fish & chips."),
        ("See [the form](https://a.example/f) , please .", "See the form (https://a.example/f), please."),
        ("It shut.[3] Ages [12, 18] use items[0]", "Ages [12, 18] use items[0]."),
        ([{"page_content": "It is red.", "metadata": {"Header 2": "X200", "page": 3}}], "X200: It is red."),
        ([{"role": "Ann", "content": "I paid."}], "Ann said: I paid."),
    ],
)
def test_a_premise_says_its_context(source, premise):
    assert premises(source)[-1] == premise


@pytest.mark.parametrize(
    "source",
    [
        ["Ann left.", "She paid."],
        np.array(["Ann left.", "She paid."]),
        [{"text": "Ann left.", "score": 0.9}, {"content": "She paid."}],
        [SimpleNamespace(page_content="Ann left."), SimpleNamespace(text="She paid.")],
        "passage 1:Ann left.\n\npassage 2:She paid.\n\n",
        "Context:\n[1] Ann left.\n[2] She paid.",
        '["Ann left.", "She paid."]',
    ],
)
def test_nothing_reaches_across_the_bounds_of_a_passage(source):
    read = read_source(source)
    *_, first, second = read.sentences()
    assert [(one.passage, one.text, read.text[slice(*one.span)]) for one in (first, second)] == [
        (1, "Ann left.", "Ann left."),
        (2, "She paid.", "She paid."),
    ]
    assert not second.leans_back
    assert list(windows([first, second], 100)) == [(first,), (second,)]


def test_a_heading_or_a_comment_ends_with_its_passage():
    assert premises(["# X100\nBig.<!-- cut", "Small."]) == ["X100.", "X100: Big.", "Small."]


def test_a_list_of_references_is_no_list_of_passages():
    assert read_source("Ann left in May.\n\n[1] A book\n[2] A paper").passage_numbers == {1}


@pytest.mark.parametrize(
    ("cell", "passages"),
    [
        (json.dumps(["Ann's", "b"]), ["Ann's", "b"]),
        (str(["Ann's", "b"]), ["Ann's", "b"]),
        (str(np.array(["Ann's", "b"])), ["Ann's", "b"]),
        (str([{"text": "a", "id": None}]), [{"text": "a", "id": None}]),
        ("[Document(metadata={}, page_content='a')]", [{"metadata": {}, "page_content": "a"}]),
        ("[]", []),
        *((text, text) for text in ("[12, 18]", "[1] Ann left.", '["Go"] she said', '[{"price": 2}]', "['a', 2]")),
    ],
)
def test_a_list_in_a_cell(cell, passages):
    assert passages_in_cell(cell) == passages


@pytest.mark.parametrize(("source", "place"), [(5, "The source"), (b"a", "The source"), (["a", None], "Passage 2")])
def test_what_is_no_source_is_refused(source, place):
    with pytest.raises(InputError, match=f"{place}.*must be a string"):
        read_source(source)


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        (
            "Ann left [2]. She paid.[3] It rained[1][2].",
            [("Ann left.", (2,)), ("She paid.", (3,)), ("It rained.", (1, 2))],
        ),
        ("Ann left. [1, 3]\n\nShe paid [1-3]\n\n[2]", [("Ann left.", (1, 3)), ("She paid.", (1, 2, 3))]),
        ("Take `rows[2]`.", [("Take rows[2].", ())]),
        ("Ann left [7].", [("Ann left.", (7,))]),
        ("Ann left (Passage 2) and paid [doc3].", [("Ann left and paid.", (2, 3))]),
        ("Yes. According to passage 2, Ann left [^1].", [("Yes.", ()), ("Ann left.", (1, 2))]),
        ("Ann left [2](https://a.example).", [("Ann left.", (2,))]),
        ("Do not [1]:\n- run", [("Do not:", (1,)), ("Do not run.", ())]),
    ],
)
def test_a_claim_carries_its_citations(answer, claims):
    assert [(one.text, one.citations) for one in claim_sentences(answer, THREE)] == claims


@pytest.mark.parametrize("source", [THREE, read_source("Read items[0] first.")])
@pytest.mark.parametrize(
    "answer",
    [
        "It takes ages [12, 18].",
        "Read items[0].",
        "Read items[1].",
        "Read x[1] and my_list[2].",
        "The range is [1, 2].",
        "It returns [2].",
        "It reads sys.argv[1].",
        "[1] is the first.",
        "Quote it (Ref 482).",
        "> 50% of users agree.",
        "> ~5% agree.",
        "> US$50 is free.",
        "> half agree.",
        "Use <br> for a break.",
        "< 5 users agree.",
        "-5 degrees is cold.",
        "2024. It rained.",
    ],
)
def test_nothing_that_has_meaning_is_taken_out_of_a_claim(answer, source):
    claims = claim_sentences(answer, source)
    assert " ".join(one.text for one in claims) == answer
    assert not any(one.citations for one in claims)


def test_a_claim_without_words_is_refused():
    with pytest.raises(InputError, match="no words"):
        claim_sentences("--- \n<!-- a -->")


def test_a_span_of_what_the_model_reads_is_a_span_of_the_answer():
    answer = "## Costs\n- The **mill** cost  &pound;5 [1]."
    claim = claim_sentences(answer)[-1]
    assert claim.text == "Costs: The mill cost £5."
    assert answer[slice(*claim.as_given(11, 23))] == "mill** cost  &pound;5"
    assert answer[slice(*claim.as_given(0, 5))] == "T"


def test_a_premise_of_several_sentences_says_a_heading_once_and_a_lead_in_each_time():
    text = "# Phones\n## X100\nSmall. Red.\n\nDo not:\n- drop it\n- bake it\n## X200\nBig."
    found = sentences_of(text)
    assert join_sentences(found) == "Phones. X100. Small. Red. Do not drop it. Do not bake it. X200. Big."
    assert join_sentences([found[2], found[-1]]) == "Phones, X100: Small. X200: Big."


def test_a_premise_names_the_speaker_again_before_each_i():
    found = sentences_of("Tom: Who has it?\nAnn: Good question. It is late. I can do it.\nTom: Thanks.")
    assert join_sentences(found[1:4]) == "Ann said: Good question. It is late. Ann said: I can do it."


def test_a_premise_says_a_records_path_once():
    found = sentences_of('{"shipping": {"city": "Bath", "signed": false}, "billing": {"city": "Ely"}}')
    assert join_sentences(found) == "shipping, city: Bath. signed: no. billing, city: Ely."
    assert join_sentences(found[1:2]) == "shipping, signed: no."


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("- [ ] Refund issued", "Not done yet: Refund issued."),
        ("- [x] Refund issued", "Done: Refund issued."),
        ("You must not:\n- Share\n  - passwords", "You must not share: passwords."),
    ],
)
def test_a_negation_in_the_markup_is_said_in_words(text, read):
    assert sentences_of(text)[-1].text == read


def test_a_pronoun_and_an_answer_to_a_question_lean_back():
    found = sentences_of("Ann left. She paid. Was it late? No.\n# Bob\nHe stayed.")
    assert [one.body for one in found if one.leans_back] == ["She paid.", "Was it late?", "No."]


def test_text_without_stops_is_read_in_even_pieces():
    pieces = sentences_of("word " * 170)
    assert [(len(piece.text.split()), piece.leans_back) for piece in pieces] == [(57, False), (57, True), (56, True)]
    assert [len(run) for run in windows(pieces, 120)] == [2, 1]
    assert max(len(piece.text) for piece in sentences_of("x" * 50_000)) <= 8001


@given(st.text("ab1 .:\n*[]-#>\ud800é").filter(lambda text: "b" in text))
def test_every_letter_of_an_answer_is_in_one_claim_at_its_offset(text):
    found = claim_sentences(text, THREE)
    assert all(text[slice(*one.span)] == one.given for one in found)
    assert [c for one in found for c in one.body if c.isalpha()] == [c for c in text if c.isalpha()]
