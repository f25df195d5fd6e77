import json
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import tiny
from event_samples import NEWS, annotated
from framesem import Annotation, FrameParser, InputError
from framesem.integrations.spacy_component import set_spans

ENGLISH = spacy.blank("en")
TEXTS = tiny.INPUTS["frame-parsing"]


def labelled(spans):
    return [(span.label_, span.text) for span in spans]


def doc_of(annotation):
    return set_spans(ENGLISH(annotation.text), annotation)


def events_in(doc):
    return [labelled([event, *event._.framesem_roles]) for event in doc.spans["events"]]


def through_docbin(docs):
    return list(DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(Vocab()))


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
    assert events_in(fell) == [
        [("fall", "fell"), ("ARG1", "Rain")],
        [("give up", "gave"), ("ARG0", "=Cy")],
    ]
    assert [event._.framesem.agent for event in bought.spans["events"]] == ["Acme"]


def test_a_span_grows_to_whole_tokens():
    doc = doc_of(annotated("🎂 Bo  resold it", [("sold", {"Bo": "ARG0 seller"}, {"lemma": "sell"})]))
    assert labelled([*doc.spans["events"], *doc.spans["event_roles"]]) == [("sell", "resold"), ("ARG0", "Bo")]


def test_a_plain_docbin_keeps_everything():
    docs = through_docbin(map(doc_of, NEWS))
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


def test_joined_docs_keep_each_event_with_its_own_roles():
    docs = [ENGLISH("Not parsed."), *map(doc_of, [NEWS[1], annotated(" ", []), NEWS[3], NEWS[0], NEWS[1]])]
    expected = [event for doc in docs[1:] for event in events_in(doc)]
    joined = Doc.from_docs(docs)
    assert events_in(joined) == events_in(Doc.from_docs(through_docbin(docs))) == expected
    targets = [(span.start_char, span.end_char) for span in joined.spans["events"]]
    assert [span._.framesem.target[0] for span in joined.spans["events"]] == targets
    assert (joined._.framesem.text, len(joined._.framesem.frames)) == (joined.text, 2)


def test_an_empty_doc_can_be_read_and_joined():
    empty = doc_of(Annotation(""))
    assert empty._.framesem == Annotation("")
    assert events_in(Doc.from_docs([empty, doc_of(NEWS[1])])) == events_in(doc_of(NEWS[1]))


def test_spans_follow_the_retokenizer():
    doc, expected = doc_of(NEWS[0]), events_in(doc_of(NEWS[0]))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[5:7])
        retokenizer.merge(doc[7:9])
        retokenizer.split(doc[0], ["Be", "ta"], heads=[(doc[0], 1), doc[4]])
    assert events_in(doc) == events_in(*through_docbin([doc])) == events_in(Doc.from_docs([doc])) == expected
    assert doc.spans["events"][0]._.framesem.agent == "Acme"


def test_json_keeps_the_roles_and_on_request_the_annotation():
    doc = doc_of(NEWS[3])
    plain, whole = (json.loads(json.dumps(doc.to_json(names))) for names in (None, ["framesem_data"]))
    assert events_in(Doc(Vocab()).from_json(plain)) == events_in(doc)
    assert Doc(Vocab()).from_json(whole)._.framesem == NEWS[3]


def test_the_error_handler_gets_only_the_document_that_fails(tiny_parser_folder):
    nlp, failed = pipeline(tiny_parser_folder), []
    docs = [nlp.make_doc(TEXTS[0]), Doc(nlp.vocab, ["a" * 1_000_001]), nlp.make_doc(TEXTS[1])]
    with pytest.raises(InputError):
        list(nlp.pipe(docs))
    nlp.set_error_handler(lambda name, component, batch, error: failed.append((name, batch)))
    assert list(nlp.pipe(docs)) == docs[::2]
    assert failed == [("framesem", [docs[1]])]


def test_a_pipelines_bytes_hold_its_parser(tiny_parser, tiny_parser_folder):
    nlp = pipeline("absent").from_bytes(pipeline(tiny_parser_folder).to_bytes())
    assert nlp(TEXTS[1])._.framesem == tiny_parser.parse(TEXTS[1])


def test_each_entity_is_a_group_of_coreferent_spans():
    entities = [{"name": "Ann", "mentions": [[0, 3], [15, 18]]}, {"name": "Bo", "mentions": [[8, 10], [23, 26]]}]
    stored = {"text": "Ann met Bo, so she saw him.", "entities": entities}
    (doc,) = through_docbin([doc_of(Annotation.from_dict(stored))])
    assert labelled(doc.spans["coref_clusters_1"]) == [("Ann", "Ann"), ("Ann", "she")]
    assert labelled(doc.spans["coref_clusters_2"]) == [("Bo", "Bo"), ("Bo", "him")]
    assert "coref_clusters_2" not in set_spans(doc, Annotation.from_dict(stored | {"entities": entities[:1]})).spans
