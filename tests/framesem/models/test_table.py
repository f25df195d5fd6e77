"""A task is one entry of the table, and its own files."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard

import tiny
import toy_task
from framesem import load_pipeline
from framesem.demo.page import build_page
from framesem.models.bundled import BUNDLED, bundled_folder
from framesem.models.onnx_encoder import OnnxEncoder
from framesem.models.table import TASKS, Task
from framesem.serving.models import Models
from toy_task.modeling_toy import ToyConfig, ToyScorer


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The folder of a model of the toy task, and how loud it finds "We ran!"."""
    torch.manual_seed(0)
    model, processor = ToyScorer(ToyConfig(encoder_config=tiny.encoder_config())).eval(), tiny.processor()
    model.save_pretrained(folder := tmp_path / "saved")
    processor.save_pretrained(folder)
    entry = Task(
        name="loudness",
        model_type="toy",
        purpose="says how loud a text is",
        model_class="toy_task.modeling_toy:ToyScorer",
        pipeline_class="toy_task.modeling_toy:ToyPipeline",
        batch_size=1,
        encoder="ear",
        bundled=[],
        commands={"toy_task.listen": str(folder)},
        columns=["loudness"],
        examples=lambda _: [["We ran!"]],
        parameters={"digits": int},
        widget=lambda pipeline, text: {"text": text, "output": {"text": str(pipeline(text)["loudness"])}},
        tags=("text-classification", "toy"),
        card=Path(toy_task.__file__).with_name("card.jinja"),
        demo_tabs="toy_task.listen:TABS",
    )
    monkeypatch.setitem(TASKS, "toy", entry)
    inputs = processor.tokenizer("We ran!", return_tensors="pt")
    return folder, round(model(inputs["input_ids"], inputs["attention_mask"]).item(), 4)


def test_a_new_task_has_its_command_and_is_refused_by_the_others(toy, framesem):
    folder, loudness = toy
    assert float(framesem("listen", "We ran!")) == loudness
    with pytest.raises(SystemExit, match=r"says how loud a text is.*not fmsr"):
        framesem("match", "a", "b", "--model", folder)


def test_it_is_exported_with_its_card_and_handler(toy, framesem):
    folder, loudness = toy
    framesem("export", folder, "out")
    card = ModelCard.load("out/README.md")
    assert "It says how loud a text is." in card.text and 'pipeline("loudness"' in card.text
    assert card.data.widget == [{"text": "We ran!", "output": {"text": str(loudness)}}]
    handler = runpy.run_path("out/handler.py")["EndpointHandler"]("out")
    assert handler({"inputs": "We ran!", "parameters": {"digits": 1}}) == [{"loudness": round(loudness, 1)}]
    with pytest.raises(ValueError, match=r"'top_k' is unknown.*digits \(int\)"):
        handler({"inputs": "We ran!", "parameters": {"top_k": 1}})


def test_it_has_the_fast_path_and_a_tab_of_the_demo(toy):
    folder, loudness = toy
    fast = load_pipeline(folder, fast=True)
    assert isinstance(fast.model.ear, OnnxEncoder) and fast("We ran!")["loudness"] == pytest.approx(loudness, abs=0.1)
    (tab,) = (event for event in build_page(Models({})).fns.values() if event.api_name == "listen")
    assert float(tab.fn("We ran!")) == loudness


def test_the_table_names_every_bundled_model():
    named = {bundled_folder(name) for task in TASKS.values() for name in task.bundled}
    assert named == {config.parent for config in BUNDLED.parents[1].glob("*/bundled/*/config.json")}


def test_help_imports_no_torch():
    code = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; import framesem.__main__"
    done = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert done.returncode == 0 and "Say how two sentences are related." in done.stdout, done.stderr
