import pytest
import torch

import tiny
from framesem import FMSRPipeline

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
