import ast
import sys
from collections import Counter
from pathlib import Path

import pytest
import torch
from datasets import Dataset
from transformers import Trainer, TrainingArguments

import stranger
import tiny
from framesem import FrameProcessor, SSMRCForMultipleChoice
from stranger import featurize

ROOT = Path(__file__).parents[2]
COMES_WITH_TRANSFORMERS = {"huggingface_hub", "numpy", "safetensors", "tokenizers", "torch", "tqdm", "transformers"}


@pytest.fixture(scope="module", params=["text-classification", "multiple-choice"])
def checkpoint(request, tmp_path_factory):
    """A Trainer checkpoint, the model and the processor as they were then, the task, and some inputs for it."""
    folder = tmp_path_factory.mktemp("run")
    model, processor, inputs = tiny.fmsr(), tiny.processor(), tiny.INPUTS[request.param]
    if request.param == "multiple-choice":
        tiny.save_t5(folder)
        model = SSMRCForMultipleChoice.from_backbone(folder, definition_encoder="bundled", fusion_size=8)
        processor, inputs = FrameProcessor.from_backbone(folder, parser=processor.parser), tiny.QUESTIONS
    rows = Dataset.from_dict({**featurize(processor, inputs), "label": [0, 1, 2]})
    arguments = TrainingArguments(folder, max_steps=1, learning_rate=0.05, use_cpu=True, report_to=[])
    Trainer(model, arguments, processor.collate, rows, processing_class=processor).train()
    return folder / "checkpoint-1", model.eval(), processor, request.param, inputs


@torch.no_grad()
def test_a_checkpoint_loads_and_saves_again_without_our_packages(checkpoint, tmp_path):
    folder, model, processor, task, rows = checkpoint
    (found,) = stranger.run(stranger.load_and_save_again, [(folder, task, rows)], tmp_path)

    inputs = featurize(processor, rows, return_tensors="pt")
    logits = model(**inputs).logits
    torch.testing.assert_close(torch.tensor(found["logits"]), logits)
    torch.testing.assert_close(torch.tensor(found["pooled"]), model.base_model(**inputs).pooler_output)
    best = [answer.get("score") or max(answer["scores"]) for answer in found["answers"]]
    assert best == pytest.approx(logits.softmax(-1).amax(-1).tolist(), abs=1e-4)
    assert found["drawing"] == str(processor.annotate([next(iter(rows[0].values()))])[0])


def test_every_saved_file_imports_only_what_a_stranger_has(checkpoint):
    """The Hub checks every file, even those that a local load never opens."""
    folder, *_ = checkpoint
    files = list(folder.glob("*.py"))
    outside = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.ImportFrom) and node.level:
            assert folder / f"{node.module}.py" in files
        elif isinstance(node, ast.Import | ast.ImportFrom):
            outside.add((getattr(node, "module", None) or node.names[0].name).partition(".")[0])
    assert outside - sys.stdlib_module_names == COMES_WITH_TRANSFORMERS


def test_file_names_are_unique_since_they_are_saved_flat():
    packages = "frame_parsing", "processors", "modeling_*"
    names = Counter(file.name for package in packages for file in ROOT.glob(f"{package}/**/*.py"))
    assert [name for name, count in names.items() if count > 1] == ["__init__.py"]
