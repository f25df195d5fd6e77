"""A model on an encoder that needs `trust_remote_code` opens again, and only for those who trust it."""

import json
import shutil
from pathlib import Path

import pytest
import torch

import stranger
import tiny
from framesem import InputError, load_pipeline
from modeling_frames import encoder_code
from runs import train, write_inputs

# Its second file has the name of one of ours.
CODE = {
    "errors.py": "SCALE = 3\n",
    "odd.py": """
from transformers import BertConfig, BertForSequenceClassification
from .errors import SCALE

class OddConfig(BertConfig):
    model_type = "odd"

class OddModel(BertForSequenceClassification):
    config_class = {config}

    def forward(self, *inputs, **options):
        output = super().forward(*inputs, **options)
        output.logits = output.logits * SCALE
        return output
""",
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs()


def give_own_code(has_own_config):
    for name, code in CODE.items():
        Path("encoder", name).write_text(code.format(config="OddConfig" if has_own_config else "BertConfig"))
    config = json.loads(Path("encoder/config.json").read_text())
    config["auto_map"] = {"AutoModelForSequenceClassification": "odd.OddModel"}
    if has_own_config:
        config["model_type"], config["auto_map"]["AutoConfig"] = "odd", "odd.OddConfig"
    Path("encoder/config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("kind", "task", "has_own_config"), [("matcher", "text-classification", True), ("reader", "multiple-choice", False)]
)
def test_it_opens_again_with_trust_and_not_without(kind, task, has_own_config, framesem, tmp_path):
    give_own_code(has_own_config)
    train(kind, "--trust_remote_code --max_steps 1")
    shutil.rmtree("encoder")
    rows, trained = tiny.INPUTS[task], load_pipeline("out", device="cpu")
    assert "OddModel" in repr(trained.model)
    expected = torch.tensor(stranger.outputs(trained.model, trained.processor, rows))

    encoder_code._TRUSTED.clear()
    with pytest.raises(InputError, match="trust_remote_code=True"):
        load_pipeline("out")
    with pytest.raises(SystemExit, match="--trust-remote-code"):
        framesem("export", "out", "refused")
    again = load_pipeline("out", device="cpu", trust_remote_code=True)
    torch.testing.assert_close(torch.tensor(stranger.outputs(again.model, again.processor, rows)), expected)

    encoder_code._TRUSTED.clear()
    framesem("export", "out", "exported", "--trust-remote-code")
    if has_own_config:
        (found,) = stranger.run(stranger.load_and_save_again, [("exported", task, rows)], tmp_path)
        torch.testing.assert_close(torch.tensor(found["logits"]), expected)


def test_it_opens_from_the_hub(hub):
    give_own_code(True)
    train("matcher", "--trust_remote_code --max_steps 1 --push_to_hub --hub_model_id us/odd")
    encoder_code._TRUSTED.clear()
    assert "OddModel" in repr(load_pipeline("us/odd", trust_remote_code=True).model)


def test_a_parser_refuses_such_an_encoder_before_training():
    give_own_code(True)
    with pytest.raises(SystemExit, match="contains custom code"):
        train("parser", "--parser= --encoder encoder --train_files tree.conllu")
