from copy import deepcopy

import pytest

from benchmarks.parsing.coreference_data import GapExample
from frame_parsing.entities.entity_linking import find_entities
from frame_parsing.records import Entity
from framesem import Annotation, FrameParser
from maintenance.entities import train
from maintenance.entities.labels import NONE, UNKNOWN, label_document, label_gap

TEXT = "Ann Moss met Eve Lind. Moss sold her mill, and she left."


def spans(*phrases):
    return tuple((TEXT.rindex(phrase), TEXT.rindex(phrase) + len(phrase)) for phrase in phrases)


@pytest.fixture(scope="module")
def parsed(bundled_parser):
    return next(train.encode(bundled_parser, [TEXT]))


def test_a_gap_example_teaches_only_its_pronoun(parsed):
    she, ann, eve = spans("she", "Ann Moss", "Eve Lind")
    example = label_gap(GapExample(TEXT, she, [(ann, True), (eve, False)]), *parsed)
    # Ann Moss, Eve Lind, Moss, her, mill, she
    assert example.entities == [0, NONE, UNKNOWN, UNKNOWN, NONE, 0]
    assert list(map(bool, example.weights)) == [False] * 5 + [True]


def test_the_head_learns_even_an_unlikely_link(bundled_parser, parsed, monkeypatch):
    monkeypatch.setattr(train, "EPOCHS", 60)
    parser = FrameParser(deepcopy(bundled_parser.network), bundled_parser.tokenizer, bundled_parser.lexicon)
    gold = Annotation(TEXT, entities=(Entity("Eve Lind", spans("Eve Lind", "her", "she")),))
    parser.network.entity_head = train.train(parser, [label_document(gold, *parsed)], seed=0)
    assert gold.entities[0] in find_entities(parser.network, parser.inputs, [parser.parse(TEXT)], [parsed[1]])[0]
