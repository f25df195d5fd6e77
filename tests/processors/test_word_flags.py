"""What becomes of each word in the other text, on annotations built by hand."""

import pytest

import tiny
from event_samples import annotated
from frame_parsing.lexicon.lexicon import Lexicon
from processors.alignment.text_roles import TextRoles
from processors.alignment.word_flags import WORD_FLAGS, word_flags


def clause(text, verb, agent, patient, **fields):
    fields = {"lemma": verb, "agent": agent, "patient": patient} | fields
    return annotated(text, [(verb, {agent: "ARG0 doer", patient: "ARG1 done to"}, fields)])


def deal(text, verb, frame, **roles):
    event = verb, {}, {"lemma": verb, "frame": frame}
    return annotated(text, [event], [(verb, frame, {filler: role for role, filler in roles.items()})])


def flags(one, other):
    text, against = (TextRoles(annotation, Lexicon.load()) for annotation in (one, other))
    return dict(zip(text.lemmas, word_flags(text, against), strict=True))


PINGED = clause("Ann pinged Bo", "pinged", "Ann", "Bo")
SOLD = deal("Ann sold Bo cars", "sold", "Commerce_sell", Seller="Ann", Buyer="Bo")
LENT = deal("Ann lent Bo cars", "lent", "Lending", Lender="Ann", Borrower="Bo")


def test_a_verb_with_no_frame_shows_a_swap_and_not_a_passive():
    swapped = flags(PINGED, clause("Bo pinged Ann", "pinged", "Bo", "Ann"))
    assert {"verb swapped", "party swapped"} <= swapped["ann"] & swapped["bo"]
    passive = flags(PINGED, clause("Bo was pinged by Ann", "pinged", "Ann", "Bo"))
    assert {"verb kept", "party kept"} <= passive["ann"]
    assert not any("moved" in flag for found in passive.values() for flag in found)


def test_another_filler_is_replaced_and_not_swapped():
    found = flags(PINGED, clause("Ann pinged Cy", "pinged", "Ann", "Cy"))["bo"]
    assert "verb replaced" in found
    assert not {"present", "verb moved", "verb swapped"} & found


@pytest.mark.parametrize(
    ("one", "verb", "frame", "taker", "giver"),
    [(SOLD, "bought", "Commerce_buy", "Buyer", "Seller"), (LENT, "borrowed", "Borrowing", "Borrower", "Lender")],
)
def test_converse_verbs_meet_in_their_scene(one, verb, frame, taker, giver):
    true = flags(one, deal(f"Bo {verb} cars from Ann", verb, frame, **{taker: "Bo", giver: "Ann"}))
    false = flags(one, deal(f"Ann {verb} cars from Bo", verb, frame, **{taker: "Ann", giver: "Bo"}))
    assert "converse" in true[one.events[0].lemma]
    assert "scene kept" in true["ann"]
    assert "scene swapped" in false["ann"] - true["ann"]


def test_an_event_denied_on_one_side_has_the_other_polarity():
    denied = clause("Ann never pinged Bo", "pinged", "Ann", "Bo", negated=True)
    assert "other polarity" in flags(PINGED, denied)["pinged"]
    assert "other polarity" not in flags(denied, denied)["pinged"]


def test_the_processor_gives_each_word_its_tokens_and_flags():
    processor = tiny.processor()
    processor.events = True
    one, other = clause("the dog sold a cat.", "sold", "dog", "cat"), clause("cat sold dog", "sold", "cat", "dog")
    features = processor(one, other)
    # [CLS] the dog sold a cat . [SEP] cat sold dog [SEP]
    assert features["text_tokens"] == [[1, 7], [8, 11]]
    assert [[word[:2] for word in side] for side in features["compared_words"]] == [
        [[2, 3], [3, 4], [5, 6]],
        [[8, 9], [9, 10], [10, 11]],
    ]
    is_swapped = [word[2] >> WORD_FLAGS.index("verb swapped") & 1 for word in features["compared_words"][0]]
    assert is_swapped == [1, 0, 1]
    with pytest.warns(UserWarning, match="truncated"):
        assert [len(side) for side in processor(one, other, max_length=7)["compared_words"]] == [1, 2]


def test_annotations_without_events_need_a_parser_that_has_them():
    processor = tiny.processor()
    processor.events = True
    with pytest.raises(ValueError, match="no events layer"):
        processor(tiny.annotation("a dog"), PINGED)
