"""What holds for any head for entities, shown on a tiny random one."""

import pickle
from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import stranger
import tiny
from frame_parsing.entities.entity_inputs import EntityInputs
from frame_parsing.entities.entity_mentions import TextMentions
from framesem import Annotation, FrameParser, InputError, load_pipeline

TEXTS = [
    "The man bought a car. The dog ran home. The man sold the car, and the cat chose cake.",
    "",
    "?!",
    *tiny.PAIRS[0],
]


@pytest.fixture(scope="module")
def parser(tiny_parser):
    return tiny.with_entities(tiny_parser)


@pytest.fixture(scope="module")
def folder(parser, tmp_path_factory):
    parser.save_pretrained(folder := tmp_path_factory.mktemp("entities"))
    return folder


def test_a_parser_without_the_head_has_no_such_layer(tiny_parser):
    assert "entities" not in tiny_parser.parse(TEXTS[0]).to_dict()
    with pytest.raises(InputError, match="no entities layer"):
        tiny_parser.parse(TEXTS, layers="entities")


def test_entities_change_no_other_layer_and_need_none(parser, tiny_parser):
    found = parser.parse(TEXTS)
    assert found[0].entities
    assert [replace(one, entities=()) for one in found] == tiny_parser.parse(TEXTS)
    assert parser.parse(TEXTS, layers="entities") == [replace(one, words=(), frames=()) for one in found]


def test_a_text_has_the_same_entities_alone_as_among_others(parser):
    assert [parser.parse(text).entities for text in TEXTS] == [one.entities for one in parser.parse(TEXTS)]


def test_the_head_runs_only_for_its_layer(parser):
    calls = []
    with parser.network.entity_head.register_forward_hook(lambda *_: calls.append(1)):
        parser.parse(TEXTS, layers=["frames", "syntax"])
        assert not calls
        parser.parse(TEXTS)
        assert calls


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*tiny.VOCABULARY[4:30], *'"“’:,.\n&-', "From:", "Ann", "I"]), max_size=40))
def test_mentions_are_in_order_and_read_back(parser, words):
    annotation = parser.parse(" ".join(words))
    assert all(len(one.mentions) > 1 and list(one.mentions) == sorted(one.mentions) for one in annotation.entities)
    assert Annotation.from_dict(annotation.to_dict()) == annotation


def test_a_mention_has_no_more_candidates_in_a_longer_text(parser):
    texts = [TextMentions(parser.parse(" ".join(TEXTS[:1] * count), layers="syntax")) for count in (20, 200)]
    short, long = (EntityInputs([text]).candidates for text in texts)
    assert len(long) == 10 * len(short)
    assert long.shape[1] == short.shape[1] < len(short)


def test_the_head_is_saved_pickled_and_converted_with_its_parser(parser, folder):
    expected = parser.parse(TEXTS)
    assert FrameParser.from_pretrained(folder, device="cpu").parse(TEXTS) == expected
    assert pickle.loads(pickle.dumps(parser)).parse(TEXTS) == expected
    assert FrameParser.from_pretrained(folder, device="cpu", dtype=torch.bfloat16).parse(TEXTS[0]).entities


@pytest.mark.slow
def test_the_fast_path_has_entities(folder):
    assert load_pipeline(folder, device="cpu", fast=True)(TEXTS[0])["entities"]


@pytest.mark.slow
def test_a_saved_parser_finds_entities_without_our_packages(parser, folder, tmp_path):
    (found,) = stranger.run(stranger.answer, [(folder, None, "frame-parsing", TEXTS)], tmp_path)
    assert [Annotation.from_dict(one).entities for one in found] == [one.entities for one in parser.parse(TEXTS)]
