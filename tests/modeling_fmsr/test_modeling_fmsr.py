import pytest
import torch
from transformers import AutoModel, AutoModelForSequenceClassification

import tiny
from framesem import FMSRForSequenceClassification, FMSRModel, FrameProcessor, InputError

FIRSTS, SECONDS = map(list, zip(*tiny.PAIRS, strict=True))
NLI = {0: "contradiction", 1: "entailment", 2: "neutral"}
VARIANTS = [
    {"max_structures": 0},
    {"max_structures": None},
    {"use_self_attention": False},
    {"use_frames": False},
    {"use_frames": False, "use_elements": False},
    {"use_context": False},
    {"train_definitions": True},
    {"grounded": True, "max_structures": None},
]
EVERY_KIND = [
    (architecture, {"grounded": grounded}) for architecture in tiny.ARCHITECTURES for grounded in (False, True)
]
EVERY_KIND += [("bert", variant) for variant in VARIANTS]


def from_backbone(folder, **options):
    return FMSRForSequenceClassification.from_backbone(
        folder, definition_encoder="bundled", structure_size=6, **options
    )


@pytest.mark.parametrize(("architecture", "variant"), EVERY_KIND, ids=str)
@torch.no_grad()
def test_a_row_does_not_depend_on_its_batch_or_padding(architecture, variant, device):
    model, processor = tiny.fmsr(architecture, **variant).to(device), tiny.processor(architecture)
    together = model(**processor(FIRSTS, SECONDS, padding="max_length", return_tensors="pt").to(device)).logits
    alone = [model(**processor(*pair, return_tensors="pt").to(device)).logits for pair in tiny.PAIRS]
    torch.testing.assert_close(together, torch.cat(alone), atol=1e-3 if device == "cuda" else 1e-5, rtol=0)
    assert together.std(0).min() > 0.01


@pytest.mark.parametrize(("architecture", "variant"), EVERY_KIND, ids=str)
def test_every_weight_learns_even_from_a_batch_without_frames(architecture, variant, device):
    """An unused weight would crash distributed training."""
    model = tiny.fmsr(architecture, **variant).to(device).train()
    inputs = tiny.processor(architecture)([""], [""], return_tensors="pt").to(device)
    model(**inputs, labels=torch.tensor([1], device=device)).loss.backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


@pytest.mark.parametrize(("architecture", "variant"), EVERY_KIND, ids=str)
@torch.no_grad()
def test_saving_and_loading_keeps_the_logits(architecture, variant, tmp_path):
    model = tiny.fmsr(architecture, **variant)
    inputs = tiny.processor(architecture)(FIRSTS, SECONDS, return_tensors="pt")
    model.save_pretrained(tmp_path)
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded(**inputs).logits, model(**inputs).logits)
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path)(**inputs), model.fmsr(**inputs))
    assert dict(loaded.named_parameters()).keys() == dict(model.named_parameters()).keys()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("autocast", [False, True])
@pytest.mark.parametrize("grounded", [False, True])
def test_half_precision_stays_close(dtype, autocast, grounded, device):
    model = tiny.fmsr(grounded=grounded).to(device)
    inputs = tiny.processor()(FIRSTS, SECONDS, return_tensors="pt").to(device)
    expected = model(**inputs).logits.detach()
    with torch.autocast(device, dtype, enabled=autocast):
        output = (model if autocast else model.to(dtype))(**inputs, labels=torch.tensor([0, 1, 2], device=device))
    torch.testing.assert_close(output.logits.float(), expected, atol=0.15, rtol=0)
    assert output.loss.isfinite()


@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
@torch.no_grad()
def test_it_starts_as_the_fine_tuned_classifier(architecture, tiny_parser, tmp_path):
    classifier = tiny.save_classifier(tmp_path, architecture, id2label=NLI)
    model, processor = from_backbone(tmp_path), FrameProcessor.from_backbone(tmp_path, parser=tiny_parser)
    expected = classifier(**processor.tokenizer(FIRSTS, SECONDS, padding=True, return_tensors="pt")).logits
    torch.testing.assert_close(model(**processor(FIRSTS, SECONDS, return_tensors="pt")).logits, expected)
    assert model.config.id2label == NLI


@torch.no_grad()
def test_labels_in_another_order_keep_their_meaning(tmp_path):
    tiny.save_classifier(tmp_path, id2label=NLI)
    inputs = tiny.processor()(FIRSTS, SECONDS, return_tensors="pt")
    reordered = from_backbone(tmp_path, id2label={0: "Entailment", 1: "Neutral", 2: "Contradiction"})
    torch.testing.assert_close(reordered(**inputs).logits, from_backbone(tmp_path)(**inputs).logits[:, [1, 2, 0]])
    assert from_backbone(tmp_path, num_labels=3).config.id2label == NLI
    with pytest.warns(UserWarning, match="output layer is new"):
        assert from_backbone(tmp_path, num_labels=2)(**inputs).logits.shape == (3, 2)


def test_a_half_precision_checkpoint_gives_a_single_precision_model(tmp_path):
    tiny.save_classifier(tmp_path).to(torch.bfloat16).save_pretrained(tmp_path)
    assert {weight.dtype for weight in FMSRModel.from_backbone(tmp_path, max_structures=0).parameters()} == {
        torch.float32
    }


def test_without_definitions_the_vectors_are_uniform(tmp_path):
    tiny.save_classifier(tmp_path)
    vectors = from_backbone(tmp_path, use_definitions=False).fmsr.frame_branch.definitions.weight
    assert (vectors.min().item(), vectors.max().item(), vectors.var().item()) == pytest.approx((-1, 1, 1 / 3), abs=0.01)


@torch.no_grad()
def test_a_cached_context_gives_the_same_logits():
    model, inputs = tiny.fmsr(), tiny.processor()(FIRSTS, SECONDS, return_tensors="pt")
    cached = model(structures=inputs["structures"], context=model.fmsr(**inputs).context)
    torch.testing.assert_close(cached.logits, model(**inputs).logits)


def test_mistakes_name_the_way_out(tmp_path):
    tiny.save_classifier(tmp_path)
    with pytest.raises(InputError, match="Did you mean max_structures"):
        from_backbone(tmp_path, max_structure=2)
    with pytest.raises(InputError, match="0 or more"):
        from_backbone(tmp_path, max_structures=-1)
    with pytest.raises(ValueError, match="FrameProcessor"):
        tiny.fmsr()(**tiny.tokenizer()("a cat", return_tensors="pt"))
