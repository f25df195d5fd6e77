"""What holds for any layer of events, shown on a tiny random one."""

import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import stranger
import tiny
from frame_parsing.hub_parser import FrameParserModel
from frame_parsing.network.parser_paths import crossing_arcs, paths
from framesem import Annotation, FrameParser, FrameProcessor, InputError, load_pipeline, write_annotations
from framesem.models.fingerprints import parser_fingerprint

TEXTS = [text for pair in tiny.PAIRS for text in pair]


@pytest.fixture(scope="module")
def parser(tiny_parser):
    return tiny.with_events(tiny_parser)


@pytest.fixture(scope="module")
def folder(parser, tmp_path_factory):
    parser.save_pretrained(folder := tmp_path_factory.mktemp("events"))
    return folder


def spans(annotation):
    return [(event.target, [(one.label, one.spans) for one in event.arguments]) for event in annotation.events]


@given(st.lists(st.sampled_from(["chose ", "gave ", "up ", "who ", "not ", "by ", ". ", "\n", "😀"])).map("".join))
def test_any_text_gives_events_that_fit_it(parser, text):
    annotation = parser.parse(text)
    assert Annotation.from_dict(annotation.to_dict()) == annotation
    for event in annotation.events:
        pieces = [event.target[0], *(span for argument in event.arguments for span in argument.spans)]
        bounds = [offset for span in sorted(pieces) for offset in span]
        assert bounds == sorted(bounds)


def test_events_leave_frames_and_words_as_they_are(parser, tiny_parser):
    found = parser.parse(TEXTS)
    assert any(event.arguments for annotation in found for event in annotation.events)
    assert [replace(annotation, events=()) for annotation in found] == tiny_parser.parse(TEXTS)
    assert list(map(spans, found)) == [spans(parser.parse(text)) for text in TEXTS]


def test_a_layer_that_was_not_asked_for_does_not_run(parser):
    def refuse(*_):
        raise AssertionError

    with parser.network.event_head.predicate_head.register_forward_pre_hook(refuse):
        assert "events" not in parser.parse(TEXTS[1], layers=("frames", "syntax")).to_dict()
        assert not FrameProcessor(tiny.tokenizer(), parser).annotate(TEXTS)[1].events
    with parser.network.target_head.register_forward_pre_hook(refuse):
        assert spans(parser.parse(TEXTS[1], layers="events"))


def places(parser):
    return {(weight.device.type, weight.dtype) for weight in parser.network.parameters()}


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_every_network_follows_the_device_and_dtype(folder, device):
    expected = {(device, torch.bfloat16)}
    assert places(FrameParser.from_pretrained(folder, device=device, dtype=torch.bfloat16)) == expected
    assert places(FrameParser.from_pretrained(folder, device="cpu").to(torch.bfloat16).to(device)) == expected
    assert places(FrameParserModel.from_pretrained(folder, dtype=torch.bfloat16).to(device).parser) == expected


def test_a_model_made_of_a_parser_moves_without_it(parser):
    assert places(FrameParserModel.of(parser, torch.float16).to("meta").parser) == {("meta", torch.float16)}
    assert places(parser) == {("cpu", torch.float32)}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_events_are_found_in_half_precision(folder, dtype):
    found = FrameParser.from_pretrained(folder, device="cpu", dtype=dtype).parse(TEXTS)
    assert any(event.arguments for annotation in found for event in annotation.events)


def test_a_parser_without_events_says_so(tiny_parser_folder):
    parser = FrameParser.from_pretrained(tiny_parser_folder)
    assert parser.layers == ("frames", "syntax")
    with pytest.raises(InputError, match="no events layer"):
        parser.parse("We ran", layers="events")


def test_events_are_saved_and_pickled_with_their_parser(parser, folder, tmp_path):
    expected = parser.parse(TEXTS)
    assert FrameParser.from_pretrained(folder, device="cpu").parse(TEXTS) == expected
    assert pickle.loads(pickle.dumps(parser)).parse(TEXTS) == expected
    FrameProcessor(tiny.tokenizer(), parser).save_pretrained(tmp_path)
    assert FrameParser.from_pretrained(tmp_path, device="cpu").parse(TEXTS) == expected
    assert (
        load_pipeline(folder, device="cpu")(TEXTS[1], layers=["events"])
        == parser.parse(TEXTS[1], layers="events").to_dict()
    )


@pytest.mark.slow
def test_the_fast_path_has_events(folder):
    exact, fast = (load_pipeline(folder, device="cpu", fast=fast)(TEXTS[0])["events"] for fast in (False, True))
    assert [event["target"] for event in fast] == [event["target"] for event in exact] != []


@pytest.mark.slow
def test_a_saved_parser_finds_events_without_our_packages(parser, folder, tmp_path):
    (found,) = stranger.run(stranger.answer, [(folder, None, "frame-parsing", TEXTS)], tmp_path)
    assert [spans(Annotation.from_dict(one)) for one in found] == list(map(spans, parser.parse(TEXTS)))


def test_a_parser_saved_over_another_does_not_take_its_events(tiny_parser, folder, tmp_path):
    tiny_parser.save_pretrained(copy := shutil.copytree(folder, tmp_path / "copy"))
    assert "events" not in FrameParser.from_pretrained(copy).layers


def test_stored_answers_depend_on_the_events(parser, tiny_parser):
    assert parser_fingerprint(parser) != parser_fingerprint(tiny_parser)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("events.safetensors", lambda old: old[:-9], r"Cannot read the events layer .*events\.safetensors"),
        ("events.safetensors", lambda old: old.replace(b'version\\": 1', b'version\\": 2'), "version 2"),
        ("events.safetensors", None, r"events\.safetensors"),
        ("rolesets.json.gz", lambda old: old[:-9], "Cannot read the rolesets"),
        ("rolesets.json.gz", None, r"rolesets\.json\.gz"),
    ],
)
def test_a_damaged_layer_of_format_1_is_refused(tmp_path, name, change, cause):
    for part in ("fmsr-v1/frame_parser", "events-v1"):
        shutil.copytree(Path(__file__).parents[2] / "samples" / part, tmp_path / "copy", dirs_exist_ok=True)
    file = tmp_path / "copy" / name
    file.write_bytes(change(file.read_bytes())) if change else file.unlink()
    with pytest.raises(InputError, match=cause):
        FrameParser.from_pretrained(file.parent).parse(TEXTS)


def test_the_command_takes_layers_and_prints_columns(framesem, parser, folder):
    assert '"frames"' not in framesem("parse", TEXTS[1], "--model", folder, "--layers", "events,syntax", "--json")
    write_annotations([parser.parse(TEXTS[1])], "expected.props")

    assert framesem("parse", TEXTS[1], "--model", folder, "--conll05") == Path("expected.props").read_text()
    with pytest.raises(SystemExit):
        framesem("parse", "We ran", "--model", folder, "--layers", "frames", "--conll05")


def test_paths_and_crossing_arcs():
    # The(0) dog(1) chose(2) a(3) cake(4)
    heads = torch.tensor([[1, 2, 2, 4, 2]])
    way = paths(heads, torch.tensor([0]), torch.tensor([1]))
    assert (way.ups.tolist(), way.downs.tolist()) == ([[0, 0, 1, 1, 1]], [[1, 0, 0, 2, 1]])
    assert way.branch.tolist() == [[0, 1, 2, 4, 4]]
    leaving, entering = crossing_arcs(heads, torch.ones_like(heads).bool())
    # "a cake" is a whole phrase, "cake" lacks its article, and "The dog chose a" has the root and a stray article.
    firsts, lasts = [3, 4, 0], [4, 4, 3]
    assert (leaving[0, firsts, lasts].tolist(), entering[0, firsts, lasts].tolist()) == ([1, 1, 2], [0, 1, 1])
