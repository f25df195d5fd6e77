import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation_samples import forms, parsed_sentences, quick
from frame_parsing.annotation.annotation import Annotation
from frame_parsing.formats.conllu import read_conllu, to_conllu
from frame_parsing.records import Word
from modeling_frames.errors import InputError


def row(word_id, form, head="_", dep="_", misc="_"):
    return f"{word_id}\t{form}\t_\t_\t_\t_\t{head}\t{dep}\t_\t{misc}"


def read_back(annotation):
    return list(read_conllu(to_conllu(annotation).split("\n")))


@quick
@given(parsed_sentences().filter(lambda annotation: unicodedata.is_normalized("NFC", annotation.text)))
def test_what_is_written_reads_back(annotation):
    assert read_back(annotation) == [annotation]


def test_every_column_that_is_kept():
    lines = ["# text = We  ate", "1\tWe\twe\tPRON\tPRP\t_\t2\tnsubj\t_\t_", "2\tate\teat\tVERB\tVBD\t_\t0\troot\t_\t_"]
    words = Word(0, 2, 1, "nsubj", "we", "PRON"), Word(4, 7, None, "root", "eat", "VERB")
    assert list(read_conllu(lines)) == [Annotation("We  ate", ((0, 7),), words)]


def test_without_a_text_comment_the_text_comes_from_the_forms():
    lines = ["# newdoc", "", row(1, "Hi", misc="A=b|SpaceAfter=No"), row(2, ","), row(3, "Al"), "", "", row(1, "Go")]
    assert [annotation.text for annotation in read_conllu(lines)] == ["Hi, Al", "Go"]


def test_multiword_tokens_are_split_where_their_words_spell_them_and_empty_nodes_are_skipped():
    lines = [row("1-2", "Don't"), row(1, "Do"), row(2, "n't"), row("2.1", "go")]
    (annotation,) = read_conllu([*lines, row("3-4", "del"), row(3, "de"), row(4, "el")])
    assert (annotation.text, forms(annotation)) == ("Don't del", ["Do", "n't", "del", "del"])
    assert read_back(annotation) == [annotation]


def test_heads_are_numbered_within_each_sentence():
    words = Word(0, 2, None, "root"), Word(3, 5, 2, "nsubj"), Word(6, 9, None, "root")
    written = to_conllu(Annotation("Hi\nWe\tate", ((0, 2), (3, 9)), words), "a").split("\n")
    assert written[4:8] == ["# sent_id = a-2", "# text = We ate", row(1, "We", 2, "nsubj"), row(2, "ate", 0, "root")]


def test_sentences_that_an_arc_joins_are_written_as_one():
    (joined,) = read_back(Annotation("a b", ((0, 1), (2, 3)), (Word(0, 1, 1, "dep"), Word(2, 3, None, "root"))))
    assert [word.head for word in joined.words] == [1, None]


def test_a_text_without_words_is_split_at_spaces():
    assert to_conllu(Annotation("Hi, Al")) == f"# text = Hi, Al\n{row(1, 'Hi,')}\n{row(2, 'Al')}\n\n"


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ([row(1, "a").replace("\t", " ")], "line 1: A CoNLL-U word has 10 columns"),
        ([row("one", "a")], "line 1: Expected word 1, not 'one'"),
        ([row(1, "a"), row(1, "b")], "line 2: Expected word 2"),
        ([row(1, "")], "line 1: The FORM is empty"),
        ([row(1, "a", 2)], "line 1: The HEAD must be"),
        ([row(1, "a", 0), row(2, "b", 2)], "line 2: The HEAD must be"),
        ([row("1-2", "ab"), row(1, "a")], "line 1: Some words of this multiword token are missing"),
        (["# text = a b", row(1, "a"), row(2, "c")], "line 3: The FORM is 'c'"),
        (["# text = a b", row(1, "a")], "line 2: The words end here"),
        (["# text = a", "", row(1, "a")], "line 1: No word lines follow"),
    ],
)
def test_a_fault_names_its_line(lines, fault):
    with pytest.raises(InputError, match=fault):
        list(read_conllu(lines))


def test_what_is_written_is_nfc_and_no_terminal_obeys_it():
    words = Word(0, 5, lemma="cafe\u0301"), Word(6, 11), Word(12, 13), Word(13, 14)
    written = to_conllu(Annotation("cafe\u0301 \x1b[2J\x9b =\u0338", ((0, 14),), words))
    assert written.startswith("# text = caf\xe9 \ufffd[2J\ufffd = \u0338\n1\tcaf\xe9\tcaf\xe9\t")
    (annotation,) = read_conllu(written.split("\n"))
    assert forms(annotation) == ["caf\xe9", "\ufffd[2J\ufffd", "=", "\u0338"]


@quick
@given(
    st.text("ae=\u0301\u0323\u0338\u1100\u1161\u212b\x1b\x00#_", min_size=1) | st.text(st.characters(min_codepoint=33))
)
def test_any_letters_as_words_give_nfc_that_reads_back(text):
    text = "".join(text.split())
    written = to_conllu(Annotation(text, words=tuple(Word(index, index + 1) for index in range(len(text)))))
    assert unicodedata.is_normalized("NFC", written)
    assert sum(len(annotation.words) for annotation in read_conllu(written.split("\n"))) == len(text)
