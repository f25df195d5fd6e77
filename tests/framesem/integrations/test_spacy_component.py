import shutil

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import tiny
from event_samples import NEWS, annotated
from framesem import FrameParser, InputError
from framesem.integrations.spacy_component import set_spans

TEXTS = tiny.INPUTS["frame-parsing"]


def labelled(spans):
    return [(span.label_, span.text) for span in spans]


def doc_of(annotation):
    return set_spans(spacy.blank("en")(annotation.text), annotation)


def pipeline(model, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("framesem", config={"model": str(model), "device": "cpu", **config})
    return nlp


def test_frames_and_events_are_spans_that_lead_to_their_roles():
    doc = doc_of(NEWS[1])
    (frame,), (event,) = doc.spans["frames"], doc.spans["events"]
    assert labelled([frame, event]) == [("Commerce_sell", "sold"), ("sell.01", "sold")]
    assert labelled(frame._.framesem_roles) == [("Goods", "the farm"), ("Goods", "that"), ("Seller", "Bo")]
    assert labelled(event._.framesem_roles) == [("R-ARG1", "that"), ("ARG0", "Bo")]
    assert (frame._.framesem, event._.framesem) == (NEWS[1].frames[0], NEWS[1].events[0])
    assert (doc[:2]._.framesem, doc[:2]._.framesem_roles) == (None, [])


def test_each_event_has_its_own_roles_and_auxiliaries_have_no_span():
    bought, fell = doc_of(NEWS[0]), doc_of(NEWS[3])
    assert [labelled([event, *event._.framesem_roles]) for event in fell.spans["events"]] == [
        [("fall", "fell"), ("ARG1", "Rain")],
        [("give up", "gave"), ("ARG0", "=Cy")],
    ]
    assert [event._.framesem.agent for event in bought.spans["events"]] == ["Acme"]


def test_a_span_grows_to_whole_tokens():
    doc = doc_of(annotated("🎂 Bo  resold it", [("sold", {"Bo": "ARG0 seller"}, {"lemma": "sell"})]))
    assert labelled([*doc.spans["events"], *doc.spans["event_roles"]]) == [("sell", "resold"), ("ARG0", "Bo")]


def test_a_plain_docbin_keeps_everything():
    docs = list(DocBin().from_bytes(DocBin(docs=map(doc_of, NEWS)).to_bytes()).get_docs(Vocab()))
    assert [doc._.framesem for doc in docs] == NEWS
    (event,) = docs[1].spans["events"]
    assert (event.label_, event._.framesem.patient, labelled(event._.framesem_roles)[1]) == (
        "sell.01",
        "the farm",
        ("ARG0", "Bo"),
    )
    assert spacy.blank("en")("Not parsed.")._.framesem is None


def test_pipe_parses_in_batches(tiny_parser, tiny_parser_folder, monkeypatch):
    expected, sizes, parse = tiny_parser.parse(TEXTS), [], FrameParser.parse
    monkeypatch.setattr(FrameParser, "parse", lambda p, texts, **k: sizes.append(len(texts)) or parse(p, texts, **k))
    docs = list(pipeline(tiny_parser_folder).pipe(TEXTS, batch_size=4))
    assert sizes == [4, 2] and docs[0].spans["frames"]
    assert [[span.label_ for span in doc.spans["frames"]] for doc in docs] == [
        [frame.frame for frame in annotation.frames] for annotation in expected
    ]


def test_a_saved_pipeline_holds_its_parser_and_settings(tiny_parser, tiny_parser_folder, tmp_path):
    model = shutil.copytree(tiny_parser_folder, tmp_path / "model")
    pipeline(model, layers=["frames"]).to_disk(tmp_path / "nlp")
    shutil.rmtree(model)
    spacy.load(tmp_path / "nlp").to_disk(tmp_path / "nlp")
    assert spacy.load(tmp_path / "nlp")(TEXTS[1])._.framesem == tiny_parser.parse(TEXTS[1], layers="frames")


def test_a_mistyped_layer_is_refused_at_once():
    with pytest.raises(InputError, match="Did you mean events"):
        pipeline("unused", layers=["event"])
