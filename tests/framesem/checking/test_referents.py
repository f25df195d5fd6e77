from framesem.checking.queries import claims_in_context
from framesem.checking.referents import with_names
from framesem.checking.retrieval import SourceIndex
from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import read_source

TEXT = "Mary Lind runs the bakery. The rent went up in March. She will leave in May."


def evidence(source, parser):
    return [one.text for one in SourceIndex(read_source(source), parser=parser).evidence("Leaves in May.")]


def test_evidence_has_the_sentence_that_names_a_pronoun(bundled_parser, tiny_parser):
    assert evidence(TEXT, bundled_parser) == ["Mary Lind runs the bakery.", "She will leave in May."]
    # This parser has no entities.
    assert evidence(TEXT, tiny_parser) == ["The rent went up in March.", "She will leave in May."]


def test_no_pronoun_is_resolved_into_another_passage(bundled_parser):
    passages = ["Mary Lind runs the bakery.", "The rent went up in March. She will leave in May."]
    assert "Mary Lind runs the bakery." not in evidence(passages, bundled_parser)


def test_a_claim_is_read_with_the_name_and_keeps_its_offsets(bundled_parser):
    answer = f"{TEXT} Her shop is small."
    *_, leaves, shop = with_names(bundled_parser, claim_sentences(answer))
    assert (leaves.text, shop.text) == ("Mary Lind will leave in May.", "Mary Lind's shop is small.")
    assert [answer[slice(*leaves.as_given(*span))] for span in [(5, 9), (24, 27)]] == ["She", "May"]
    assert leaves.given == "She will leave in May."


def test_a_pronoun_is_named_anywhere_in_a_claim_unless_the_claim_names_it(bundled_parser):
    answer = "Tom Reed repairs the ovens. The board said on Friday that he will retire. Reed said that he is tired."
    assert [one.text for one in with_names(bundled_parser, claim_sentences(answer))][1:] == [
        "The board said on Friday that Tom Reed will retire.",
        "Reed said that he is tired.",
    ]


def test_only_a_claim_whose_pronoun_has_no_name_is_read_after_the_sentence_before(bundled_parser):
    sentences = with_names(bundled_parser, claim_sentences(f"{TEXT} This upset the staff."))
    assert [claim.context for claim in claims_in_context(sentences, "")][2:] == ["", "Mary Lind will leave in May."]


def test_nothing_is_parsed_where_no_sentence_opens_with_a_pronoun(bundled_parser, monkeypatch):
    monkeypatch.setattr(bundled_parser, "parse", None)
    text = TEXT.replace("She", "The baker")
    assert evidence(text, bundled_parser)[-1] == "The baker will leave in May."
    assert with_names(bundled_parser, claim_sentences(text)) == claim_sentences(text)
