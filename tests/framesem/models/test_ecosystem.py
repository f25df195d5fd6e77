"""Saved models in the hands of transformers' pipelines, sentence-transformers and evaluate."""

import evaluate
import pytest
import torch
from datasets import Dataset, Features, Value
from sentence_transformers import CrossEncoder
from sklearn.metrics import accuracy_score
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset, KeyPairDataset

import tiny
from framesem import FMSREvaluator, load_pipeline

MATCH = "text-classification"


def best(answer):
    return len(answer["words"]) if "words" in answer else answer.get("score") or max(answer["scores"])


@pytest.fixture(scope="module", params=list(tiny.INPUTS))
def stock(request, tiny_folders, device):
    return pipeline(request.param, model=tiny_folders[request.param], trust_remote_code=True, device=device)


@pytest.mark.parametrize("batch_size", [1, 2, 16])
def test_lists_data_sets_and_generators(stock, batch_size):
    inputs = tiny.INPUTS[stock.task]
    expected = pytest.approx([best(stock([item])[0]) for item in inputs], abs=1e-3)
    forms = [inputs, KeyDataset(Dataset.from_dict({"x": inputs}), "x"), (item for item in inputs)]
    if stock.task == MATCH:
        forms.append(KeyPairDataset(Dataset.from_list(inputs), "text", "text_pair"))
    for form in forms:
        assert [best(answer) for answer in stock(form, batch_size=batch_size)] == expected


@pytest.mark.parametrize("task", [MATCH, "multiple-choice"])
def test_top_k(task, tiny_folders):
    model, inputs = load_pipeline(tiny_folders[task]), tiny.INPUTS[task][:1]
    (everything,), (two,) = model(inputs, top_k=None), model(inputs, top_k=2)
    scores = [row["score"] for row in everything]
    assert two == everything[:2] and scores == sorted(scores, reverse=True)
    assert (len(scores), sum(scores), scores[0]) == pytest.approx((3, 1, best(model(inputs)[0])))


@pytest.mark.parametrize("dtype", [torch.float16, "bfloat16"])
def test_device_and_dtype(stock, dtype, tiny_folders, device):
    folder, inputs = tiny_folders[stock.task], tiny.INPUTS[stock.task]
    options = {"device": device, "dtype": dtype}
    for half in (pipeline(stock.task, folder, trust_remote_code=True, **options), load_pipeline(folder, **options)):
        assert (half.model.dtype.itemsize, half.model.device.type) == (2, device)
        assert list(map(best, half(inputs))) == pytest.approx(list(map(best, stock(inputs))), abs=0.08)


@torch.no_grad()
def test_cross_encoder_predicts_and_ranks(tiny_folders, tmp_path):
    ours, (texts, seconds) = load_pipeline(tiny_folders[MATCH], device="cpu"), zip(*tiny.PAIRS, strict=True)
    expected = ours.model(**ours.processor(texts, seconds, return_tensors="pt")).logits
    theirs = CrossEncoder(str(tiny_folders[MATCH]), trust_remote_code=True, device="cpu")
    torch.testing.assert_close(theirs.predict(tiny.PAIRS, batch_size=2, convert_to_tensor=True), expected)

    (scorer := tiny.fmsr(num_labels=1)).save_pretrained(tmp_path)
    ours.processor.save_pretrained(tmp_path)
    scores = scorer(**ours.processor(["a dog"] * 3, seconds, max_length=12, return_tensors="pt")).logits[:, 0].sigmoid()
    ranked = CrossEncoder(str(tmp_path), trust_remote_code=True, max_length=12).rank("a dog", list(seconds))
    assert [row["corpus_id"] for row in ranked] == scores.argsort(descending=True).tolist()
    assert ranked[0]["score"] == pytest.approx(scores.max().item(), abs=1e-4)


class Accuracy(evaluate.Metric):
    """evaluate's own is a download."""

    def _info(self):
        return evaluate.MetricInfo("", "", Features({"predictions": Value("int64"), "references": Value("int64")}))

    def _compute(self, predictions, references):
        return {"accuracy": accuracy_score(references, predictions)}


def test_the_evaluator(tiny_folders):
    model, rows = load_pipeline(tiny_folders[MATCH]), tiny.INPUTS[MATCH]
    mapping = {name: index for index, name in model.model.config.id2label.items()}
    labels = [mapping[answer["label"]] for answer in model(rows)]
    data = Dataset.from_list(rows).add_column("label", [(labels[0] + 1) % 3, *labels[1:]])
    for given in (model, str(tiny_folders[MATCH])):
        options = {"metric": Accuracy(), "second_input_column": "text_pair", "label_mapping": mapping}
        assert FMSREvaluator().compute(given, data, **options)["accuracy"] == pytest.approx(2 / 3)
