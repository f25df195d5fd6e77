"""What sets two texts apart, by the bundled parser and the rules."""

import pytest
import torch

import tiny
from framesem import FMSRPipeline, FrameProcessor
from framesem.matching.decisions import Decision
from modeling_fmsr.differences_fmsr import differences
from modeling_fmsr.explanation_fmsr import with_pronouns_resolved

pytestmark = pytest.mark.slow


def named(parser, *texts):
    found = differences(*parser.parse(list(texts)), parser.lexicon)
    for difference in found:
        for text, side in zip(texts, ("first", "second"), strict=True):
            assert all(text[phrase["start"] : phrase["end"]] == phrase["text"] for phrase in difference[side])
    return [(one["kind"], *(" ".join(p["text"] for p in one[side]) for side in ("first", "second"))) for one in found]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("The dog chased the man.", "The man chased the dog.", ("swapped_roles", "dog man", "man dog")),
        ("Ann emailed Bo.", "Ann was emailed by Bo.", ("swapped_roles", "Ann Bo", "Ann Bo")),
        ("We flew from Rome to Oslo.", "We flew from Oslo to Rome.", ("swapped_roles", "Rome Oslo", "Oslo Rome")),
        ("Ann sold Bo a car.", "Ann bought a car from Bo.", ("swapped_roles", "Ann Bo", "Ann Bo")),
        ("The bank approved it.", "The bank did not approve it.", ("negation", "approved", "not approve")),
        ("Please lock my card.", "Please unlock my card.", ("opposite", "lock", "unlock")),
        ("Please unflag my card.", "Please flag my card.", ("opposite", "unflag", "flag")),
        ("She paid 20 euros.", "She paid 40 euros.", ("number", "20", "40")),
        ("It was 5 degrees.", "It was -5 degrees.", ("number", "5 degrees", "-5 degrees")),
        ("It cost $640M.", "It cost €640M.", ("number", "$640M", "€640M")),
        ("Ann paid $1.5 million.", "Bo paid 1,500,000 dollars.", ("name", "Ann", "Bo")),
        ("He lives in Rome.", "He lives in Oslo.", ("name", "Rome", "Oslo")),
        ("She paid the bill.", "She paid the bill in cash.", ("added", "", "cash")),
        ("She paid the bill in cash.", "She paid the bill.", ("dropped", "cash", "")),
    ],
)
def test_the_gravest_difference_comes_first(bundled_parser, first, second, expected):
    assert named(bundled_parser, first, second)[0] == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The dog chased the man.", "The man was chased by the dog."),
        ("We flew from Rome to Oslo.", "We flew to Oslo from Rome."),
        ("Ann sold Bo a car.", "Bo bought a car from Ann."),
        ("Ann and Bo left.", "Bo and Ann left."),
        ("It does not work.", "It doesn't work."),
    ],
)
def test_another_wording_is_no_swap_and_no_negation(bundled_parser, first, second):
    assert {kind for kind, *_ in named(bundled_parser, first, second)} <= {"added", "dropped"}


def test_a_converse_verb_is_part_of_its_swap(bundled_parser):
    assert len(named(bundled_parser, "Ann sold Bo a car.", "Ann bought a car from Bo.")) == 1


@pytest.mark.parametrize(
    ("threshold", "label", "kinds"),
    [(None, "duplicate", []), (0.001, "duplicate", []), (0.999, "not_duplicate", ["number"])],
)
@torch.no_grad()
def test_only_a_rejected_pair_is_given_differences(bundled_parser, threshold, label, kinds):
    model = tiny.fmsr(num_labels=2, id2label={0: "not_duplicate", 1: "duplicate"})
    model.classifier.weight.zero_()
    model.classifier.bias[:] = torch.tensor([1.0, 0.0] if threshold == 0.001 else [0.0, 1.0])
    text, text_pair = bundled_parser.parse(["She paid 20 euros.", "She paid 40 euros."])
    match = FMSRPipeline(model=model, processor=tiny.processor(), device="cpu")
    ranked = match({"text": text, "text_pair": text_pair}, explain=True, top_k=None)
    result = Decision.of(model.config, None, threshold).result(ranked)
    assert result["label"] == label
    assert [difference["kind"] for difference in result["explanation"]["differences"]] == kinds


@pytest.mark.parametrize(
    ("first", "second", "fillers"),
    [
        ("Ann sold the mill.", "She sold the mill.", "agree"),
        ("She sold the mill.", "Ann Moss sold the mill.", "agree"),
        ("Ann came home, and she sold the mill.", "Ann sold the mill.", "agree"),
        ("Mrs Moss sold the mill.", "He sold the mill.", "differ"),
    ],
)
def test_a_pronoun_does_not_differ_from_the_name_that_it_stands_for(bundled_parser, first, second, fillers):
    processor = FrameProcessor(tiny.tokenizer(), bundled_parser)
    pipeline = FMSRPipeline(model=tiny.fmsr(), processor=processor, device="cpu")
    explanation = pipeline({"text": first, "text_pair": second}, explain=True)["explanation"]
    roles = [role for frames in explanation["frames"] for role in frames["roles"] if role["first"]]
    assert [role["fillers"] for role in roles if role["first"]["role"] == "Seller"] == [fillers]
    texts = with_pronouns_resolved(bundled_parser.parse([first, second]), bundled_parser)
    words = {one["text"] for found in differences(*texts, bundled_parser.lexicon) for one in found["second"]}
    assert bool(words) == (fillers == "differ")
