from hypothesis import given
from hypothesis import strategies as st

from frame_parsing.text.spacing import plain_spacing, spans_as_given


def test_spans_count_the_text_as_given():
    text = "\ufeff Re\u200bset\xa0 my\r\nPIN "
    assert plain_spacing(text) == "Reset my PIN"
    assert spans_as_given(text, [(0, 5), (6, 8), (9, 9), (9, 12)]) == [(2, 8), (10, 12), (14, 14), (14, 17)]


@given(st.text("ab \t\xa0\u200b\u2060"))
def test_every_character_is_found_again(text):
    plain = plain_spacing(text)
    spans = spans_as_given(text, [(place, place + 1) for place in range(len(plain))])
    assert "".join(plain_spacing(text[start:end]) or " " for start, end in spans) == plain
