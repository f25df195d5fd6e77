import pytest
from hypothesis import given
from hypothesis import strategies as st

from frame_parsing.text.segmentation import plain_spelling, split_sentences, split_words


def sentences(text, **options):
    words = split_words(text)
    return [text[words[part[0]][0] : words[part[-1]][1]] for part in split_sentences(text, words, **options)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, and she won’t.", "I ca n't , and she wo n’t ."),
        ("DON'T say we're gonna cannot", "DO N'T say we 're gon na can not"),
        ("“Ann’s dogs’ bowls”", "“ Ann ’s dogs ’ bowls ”"),
        ("a well-known e-mail", "a well - known e-mail"),
        ("See https://a.example/x?y=1, or ann@b.example.", "See https://a.example/x?y=1 , or ann@b.example ."),
        ("Dr. O'Neil paid $1,200.50 at 5pm in the U.S.", "Dr. O'Neil paid $ 1,200.50 at 5 pm in the U.S."),
        ("great👍🏽👨‍👩‍👧🇫🇷 :)", "great 👍🏽 👨‍👩‍👧 🇫🇷 :)"),
        ("cafe\u0301 naïve\x00x\u200by", "cafe\u0301 naïve x y"),
        ("`` Do n't , '' he said", "`` Do n't , '' he said"),
    ],
)
def test_words(text, words):
    assert [text[start:end] for start, end in split_words(text)] == words.split(" ")


@pytest.mark.parametrize(
    "parts",
    [
        ["Mr. Li met J. K. Ames at 5 p.m. on Friday.", " They ate."],
        ['"Why?" she asked.', ' "Because."', " He left!"],
        ["it rained.", " we stayed in... and read"],
        ["We moved to the U.S.", " It was cold."],
        ["Shopping", "\n- two eggs", "\n- milk", "\n\nthen home"],
        ["1. Boil the water.", "\r\n2. Add salt."],
        ["This line is long enough to have been wrapped by a mail program for\nMaria and her friends."],
        ["Send it to Warehouse B.", " Ben met John B. Smith.", " He is rated R.", " The end."],
        [
            "Ann moved to the U.S.",
            " Ben stayed.",
            " Men in the U.S. Army said so.",
            " It closed at 5 p.m.",
            " Ben left.",
        ],
        ["At 5 p.m. Ben left.", " He said that men in the U.S. Navy agreed."],
        ["Orbis Inc (ORBM.O) is nearing a deal."],
        ["2024-09-10 02:14:07 ERROR payments-api lost connection to db-primary", "\n02:16 - PagerDuty paged Ravi."],
        ["Was it late?", " No.", " 20 people saw No. 10."],
        ["A short line by the\nRoyal Bank."],
        ["So good! 😀", " Thanks."],
    ],
)
def test_sentences(parts):
    assert sentences("".join(parts)) == [part.strip() for part in parts]


def test_one_sentence_per_line():
    assert sentences("Stop. Now.\nplease\n\nok", one_per_line=True) == ["Stop. Now.", "please", "ok"]


def test_typography_does_not_reach_the_encoder():
    assert [plain_spelling(word) for word in ("n’t", "“", "``", "-LRB-", "…")] == ["n't", '"', '"', "(", "..."]


@given(st.text() | st.text("an't’-.:/@ \n!A1"))
def test_words_are_in_order_and_lose_no_letter(text):
    words = split_words(text)
    bounds = [offset for word in words for offset in word]
    assert bounds == sorted(bounds) and all(start < end for start, end in words)
    assert [c for start, end in words for c in text[start:end] if c.isalnum()] == [c for c in text if c.isalnum()]
    assert [index for part in split_sentences(text, words) for index in part] == list(range(len(words)))
