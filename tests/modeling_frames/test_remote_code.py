import ast
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import torch
from transformers import Trainer, TrainingArguments

import tiny

ROOT = Path(__file__).parents[2]
COMES_WITH_TRANSFORMERS = {"huggingface_hub", "numpy", "safetensors", "tokenizers", "torch", "tqdm", "transformers"}


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """A Trainer checkpoint, with the model and the processor as they were then."""
    folder, model, processor = tmp_path_factory.mktemp("run"), tiny.fmsr(), tiny.processor()
    rows = [dict(processor(*pair), label=label) for label, pair in enumerate(tiny.PAIRS)]
    arguments = TrainingArguments(folder, max_steps=1, use_cpu=True, report_to=[])
    Trainer(model, arguments, processor.collate, rows, processing_class=processor).train()
    return folder / "checkpoint-1", model.eval(), processor


@torch.no_grad()
def test_a_checkpoint_loads_and_saves_again_without_our_packages(checkpoint, tmp_path):
    folder, model, processor = checkpoint
    command = [sys.executable, ROOT / "tests/support/stranger.py", folder, tmp_path / "again", json.dumps(tiny.PAIRS)]
    environment = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules"), "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)

    inputs = processor(*zip(*tiny.PAIRS, strict=True), return_tensors="pt")
    logits = model(**inputs).logits
    torch.testing.assert_close(torch.tensor(found["logits"]), logits)
    torch.testing.assert_close(torch.tensor(found["pooled"]), model.fmsr(**inputs).pooler_output)
    assert [answer["score"] for answer in found["answers"]] == pytest.approx(
        logits.softmax(-1).amax(-1).tolist(), abs=1e-5
    )
    assert found["drawing"] == str(processor.annotate([tiny.PAIRS[0][0]])[0])


def test_every_saved_file_imports_only_what_a_stranger_has(checkpoint):
    """The Hub checks every file, even those that a local load never opens."""
    folder, _, _ = checkpoint
    files = list(folder.glob("*.py"))
    outside = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.ImportFrom) and node.level:
            assert folder / f"{node.module}.py" in files
        elif isinstance(node, ast.Import | ast.ImportFrom):
            outside.add((getattr(node, "module", None) or node.names[0].name).partition(".")[0])
    assert outside - sys.stdlib_module_names == COMES_WITH_TRANSFORMERS


def test_file_names_are_unique_since_they_are_saved_flat():
    names = Counter(file.name for package in ("processors", "modeling_*") for file in ROOT.glob(f"{package}/*.py"))
    assert [name for name, count in names.items() if count > 1] == ["__init__.py"]
