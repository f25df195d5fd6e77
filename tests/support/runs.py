"""The example scripts, run in this process as users run them."""

import json
import runpy
import sys
from pathlib import Path
from unittest.mock import patch

import torch
from safetensors.torch import load_file

import tiny
from frame_parsing.lexicon.lexicon import Lexicon
from framesem import Annotation, Word, write_annotations

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLES = Path(__file__).parents[1] / "samples"
NO_DROPOUT = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
_ANIMALS = ["dog", "cat", "man", "car", "cake"] * 2
PAIRS = [{"text": "we ran " * (i % 3), "text_pair": f"the {a}", "label": i % 2} for i, a in enumerate(_ANIMALS)]
QUESTIONS = [
    {"passage": "we ran " * (i % 3), "question": f"the {a}?", "choices": _ANIMALS[: 2 + i % 3], "label": i % 2}
    for i, a in enumerate(_ANIMALS)
]
FRAMES = [
    tiny.annotation(f"They chose the {a}.", ("Picking", "chose", {"Picker": "They", "Thing": f"the {a}"}))
    for a in _ANIMALS
]
TREE = Annotation("We ran", words=(Word(0, 2, 1, "nsubj", "we", "PRON"), Word(3, 6, None, "root", "run", "AUX")))
_SHARED = "--model_name_or_path encoder --parser parser --definition_encoder bundled --do_train --use_cpu"
COMMANDS = {
    "matcher": f"run_glue_fmsr.py {_SHARED} --config_name fmsr.json --train_file pairs.jsonl",
    "reader": f"run_mctest_ssmrc.py {_SHARED} --config_name ssmrc.json --train_file questions.jsonl",
    "parser": "train_frame_parser.py --parser parser --train_files frames.jsonl --treebank_files tree.conllu "
    "--batch_words 8 --lora_rank 2 --use_cpu",
}


def small_lexicon():
    return Lexicon.load(SAMPLES / "fmsr-v1/frame_parser/lexicon.json.gz")


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_inputs(architecture="bert", dropout=0.1):
    """All that `COMMANDS` read, into the current folder. A lexicon of two frames makes a run several times quicker."""
    dropouts = {"hidden_dropout_prob": dropout, "attention_probs_dropout_prob": dropout}
    tiny.save_classifier("encoder", architecture, **dropouts)
    parser = tiny.parser(lexicon=small_lexicon())
    parser.network.config.dropout = dropout
    parser.network.config.encoder_config.update(dropouts)
    parser.save_pretrained("parser")
    Path("fmsr.json").write_text(json.dumps({"structure_size": 6, "dropout": dropout}))
    Path("ssmrc.json").write_text(json.dumps({"fusion_size": 8, "dropout": dropout}))
    write_rows("pairs.jsonl", PAIRS)
    write_rows("questions.jsonl", QUESTIONS)
    write_annotations(FRAMES, "frames.jsonl")
    write_annotations([TREE], "tree.conllu")


def run_script(command):
    script, *arguments = command.split()
    with patch.object(sys, "argv", [script, *arguments]):
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")


def train(kind, flags="", folder="out"):
    """Run one of `COMMANDS`, and return the weights that it saved."""
    run_script(f"{COMMANDS[kind]} --learning_rate 0.01 --output_dir {folder} {flags}")
    return weights(folder)


def weights(folder):
    return {name: weight.clone() for name, weight in load_file(Path(folder, "model.safetensors")).items()}


def distance(one, other, part=""):
    return torch.cat([(one[name] - other[name]).flatten() for name in one if part in name]).float().norm().item()
