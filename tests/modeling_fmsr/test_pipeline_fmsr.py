import pytest
import torch

import tiny
from framesem import FMSRPipeline, FrameProcessor, InputError, load_pipeline

REQUESTS = [{"text": first, "text_pair": second} for first, second in tiny.PAIRS]


@pytest.fixture(scope="module")
def pipeline(device):
    return FMSRPipeline(model=tiny.fmsr(), processor=tiny.processor(), device=device)


@pytest.mark.parametrize("batch_size", [1, 2, 8])
@pytest.mark.parametrize(
    "container", [list, lambda requests: (request for request in requests)], ids=["list", "generator"]
)
@torch.no_grad()
def test_any_batching_gives_the_models_probabilities(pipeline, batch_size, container):
    inputs = pipeline.processor(*zip(*tiny.PAIRS, strict=True), return_tensors="pt").to(pipeline.device)
    expected = pipeline.model(**inputs).logits.softmax(-1).tolist()
    answers = list(pipeline(container(REQUESTS), batch_size=batch_size, top_k=None))
    found = [[answer["score"] for answer in sorted(row, key=lambda answer: answer["label"])] for row in answers]
    assert found == [pytest.approx(row, abs=1e-3) for row in expected]


def test_it_takes_what_the_stock_pipeline_takes(pipeline):
    assert pipeline(REQUESTS[0]).keys() == {"label", "score"}
    assert pipeline([[list(tiny.PAIRS[0])]]) == [pipeline(REQUESTS[0])]
    assert len(pipeline("They chose cake.")) == 1
    with pytest.raises(ValueError, match="text_pair"):
        pipeline({"premise": "a", "hypothesis": "b"})


@torch.no_grad()
def test_a_score_is_not_squashed():
    pipeline = FMSRPipeline(model=tiny.fmsr(num_labels=1), processor=tiny.processor(), device="cpu")
    logit = pipeline.model(**pipeline.processor(*tiny.PAIRS[0], return_tensors="pt")).logits.item()
    assert pipeline(REQUESTS[0])["score"] == pytest.approx(logit)


def test_a_cpu_takes_a_batch_of_long_rows_in_parts():
    pipeline, shapes = FMSRPipeline(model=tiny.fmsr(), processor=tiny.processor(), device="cpu"), []
    pipeline.model.fmsr.register_forward_pre_hook(lambda _, inputs: shapes.append(tuple(inputs[0].shape)))
    requests = [{"text": tiny.annotation("a dog " * 50), "text_pair": tiny.annotation(f"cat {n}")} for n in range(50)]
    answers = pipeline(requests, batch_size=50)
    assert shapes == [(42, 96), (8, 96)]
    assert answers[-1]["score"] == pytest.approx(pipeline(requests[-1])["score"], abs=1e-4)


@pytest.mark.parametrize("inputs", ["a dog", ["a dog", "a cat"], {"text": "a dog"}, {"text": "a", "text_pair": None}])
def test_a_model_of_pairs_refuses_one_text(pipeline, monkeypatch, inputs):
    monkeypatch.setattr(pipeline.model.config, "takes_pairs", True)
    with pytest.raises(InputError, match="compares two texts, and there is only one"):
        pipeline(inputs)


def test_a_model_of_single_texts_refuses_a_pair(pipeline, monkeypatch):
    monkeypatch.setattr(pipeline.model.config, "takes_pairs", False)
    with pytest.raises(InputError, match="reads one text"):
        pipeline(REQUESTS[0])


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_result_says_which_text_was_cut(pipeline, monkeypatch, symmetric):
    monkeypatch.setattr(pipeline.processor, "symmetric", symmetric)
    short, long = "a cat", "the dog ran home " * 5
    answers = pipeline([(long, short), (short, long), (long, long), (short, short)], max_length=16, batch_size=4)
    assert [one.get("truncated_texts") for one in answers] == [["text"], ["text_pair"], ["text", "text_pair"], None]
    assert [one.get("truncated") for one in answers] == [True, True, True, None]


def test_the_spelling_of_a_quantity_changes_no_score(pipeline):
    first = "We gave 2500 dollars."
    assert pipeline((first, "They chose $2,500.00."), top_k=None) == pipeline(
        (first, "They chose 2500 dollars."), top_k=None
    )
    assert pipeline((first, "They chose $2,500."), explain=True)["explanation"]["texts"][1] == "They chose $2,500."


def test_respelling_keeps_a_symmetric_model_symmetric(pipeline, monkeypatch):
    monkeypatch.setattr(pipeline.processor, "symmetric", True)
    pair = "We gave 2500 dollars.", "They chose $2,500."
    assert pipeline(pair) == pipeline(pair[::-1])


@pytest.mark.parametrize(
    ("labels", "second", "expected"),
    [
        (["neutral", "contradiction", "entailment"], "It is -57 degrees.", "contradiction"),
        (["neutral", "contradiction", "entailment"], "It is 75 degrees.", "contradiction"),
        (["neutral", "contradiction", "entailment"], "It is about 60 degrees.", "entailment"),
        (["not_duplicate", "duplicate"], "It is -57 degrees.", "not_duplicate"),
        (["not_duplicate", "duplicate"], "It is 75 degrees.", "duplicate"),
        (["no", "yes"], "It is -57 degrees.", "yes"),
    ],
)
@torch.no_grad()
def test_conflicting_quantities_overrule_a_model_that_sees_a_match(pipeline, labels, second, expected):
    model = tiny.fmsr(num_labels=len(labels), id2label=dict(enumerate(labels)))
    model.classifier.weight.zero_()
    model.classifier.bias.zero_()[-1] = 5
    match = FMSRPipeline(model=model, processor=pipeline.processor, device="cpu")
    assert match(("It is 57 degrees.", second))["label"] == expected


def test_a_model_without_frames_parses_nothing(pipeline, monkeypatch):
    monkeypatch.delattr(type(pipeline.processor.parser), "parse")
    bare = FMSRPipeline(model=tiny.fmsr(max_structures=0), processor=pipeline.processor, device="cpu")
    assert len(bare([("how do you draw", "step by step"), ("a new text", "and another")])) == 2


@pytest.mark.parametrize(("device", "dtype"), [("meta", torch.float32), ("cpu", torch.bfloat16)])
def test_the_parser_follows_the_model(device, dtype):
    processor = FrameProcessor(tiny.tokenizer(), tiny.with_events(tiny.parser()), events=True)
    FMSRPipeline(model=tiny.fmsr().to(dtype), processor=processor, device=device)
    weights = list(processor.parser.network.parameters())
    assert {(weight.device.type, weight.dtype) for weight in weights} == {(device, dtype)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "match", "mismatch"),
    [("fmsr-nli", "entailment", "contradiction"), ("fmsr-same", "duplicate", "not_duplicate")],
)
def test_the_bundled_models_take_a_number_for_its_value(name, match, mismatch):
    equal = [("2500", "2,500"), ("$1300", "$1,300.00"), ("$7.5", "$7.50"), ("$1.5 million", "$1,500,000")]
    equal += [("2.4 billion dollars", "$2,400,000,000")]
    different = [("-5 degrees", "5 degrees"), ("$640M", "$640K"), ("$640M", "€640M"), ("48213", "48231")]
    pairs = [tuple(f"The figure was {number} last year." for number in pair) for pair in equal + different]
    labels = [answer["label"] for answer in load_pipeline(name)(pairs)]
    assert labels == [match] * len(equal) + [mismatch] * len(different)
