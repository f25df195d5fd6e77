import pytest

from frame_parsing.lexicon.opposites import are_opposites, opposites_of


@pytest.mark.parametrize(
    ("one", "other"), [("lock", "Unlock"), ("raise", "reduce"), ("on", "off"), ("cheap", "costly")]
)
def test_opposites_hold_both_ways(one, other):
    assert are_opposites(one, other)
    assert are_opposites(other, one)


@pytest.mark.parametrize(("one", "other"), [("raise", "increase"), ("buy", "sell"), ("lock", "lock"), ("", "tea")])
def test_synonyms_converses_and_unknown_words_are_not_opposites(one, other):
    assert not are_opposites(one, other)


def test_the_part_of_speech_chooses_the_opposite():
    assert [opposites_of("open", pos)[:1] for pos in ("VERB", "ADJ", "PROPN")] == [("close",), ("closed",), ()]
