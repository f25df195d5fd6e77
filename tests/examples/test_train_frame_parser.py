import json
import runpy
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import tiny
from framesem import Annotation, FrameParser, Word, write_annotations
from framesem.parser_training import score_frames, score_syntax

SCRIPT = Path(__file__).parents[2] / "examples/train_frame_parser.py"
FRAMES = [
    tiny.annotation("They chose the cake.", ("Choosing", "chose", {"Cognizer": "They", "Chosen": "the cake"})),
    tiny.annotation(
        "The man bought a car.",
        ("Commerce_buy", "bought", {"Buyer": "The man", "Goods": "a car"}),
        ("Vehicle", "car", {}),
    ),
    Annotation.from_dict(
        {"text": "We gave it up.", "frames": [{"frame": "Activity_stop", "target": [[3, 7], [11, 13]]}]}
    ),
]
TREE = Annotation("We ran", words=(Word(0, 2, 1, "nsubj", "we", "PRON"), Word(3, 6, None, "root", "run", "AUX")))


@pytest.fixture
def run(tmp_path, monkeypatch):
    write_annotations(FRAMES, tmp_path / "frames.jsonl")
    write_annotations([TREE], tmp_path / "tree.conllu")
    monkeypatch.chdir(tmp_path)

    def run(flags):
        monkeypatch.setattr(
            sys, "argv", [str(SCRIPT), *f"--use_cpu --save_strategy no --output_dir out {flags}".split()]
        )
        runpy.run_path(str(SCRIPT), run_name="__main__")

    return run


def test_a_new_parser_learns_frames_and_syntax_and_its_update_equals_it(run):
    tiny.save_classifier("encoder", "roberta")
    files = "--train_files frames.jsonl --treebank_files tree.conllu --validation_files frames.jsonl"
    run(f"--encoder encoder {files} --max_steps 70 --learning_rate 3e-3 --lora_rank 4 --dropout 0")
    assert set(json.loads(Path("out/eval_results.json").read_text()).values()) == {100}
    run("--parser out/update --train_files frames.jsonl --max_steps 1 --lora_rank 4 --output_dir more")
    for folder in ("out", "out/update", "more"):
        parser = FrameParser.from_pretrained(folder)
        assert set(score_frames(parser, FRAMES).values()) == {100}
        assert score_syntax(parser, [TREE])["labelled_attachment"] == 100
        assert parser.parse("We gave it up.").frames[0].target == ((3, 7), (11, 13))


def test_without_a_treebank_there_is_no_syntax(run):
    tiny.save_classifier("encoder", "distilbert")
    run("--encoder encoder --encoder_layers 1 --exemplar_files frames.jsonl --max_steps 1 --lora_rank 0")
    assert FrameParser.from_pretrained("out").parse("We ran").words == (Word(0, 2), Word(3, 6))


def test_fine_tuning_starts_from_the_parser(run):
    tiny.parser().save_pretrained("start")
    run("--parser start --train_files frames.jsonl --max_steps 1 --learning_rate 1e-4")
    before, after = (load_file(Path(folder, "model.safetensors")) for folder in ("start", "out"))
    torch.testing.assert_close(after, before, atol=1e-3, rtol=0)
    assert not torch.equal(after["frame_head.frame.weight"], before["frame_head.frame.weight"])


def test_an_unknown_frame_names_its_file_and_the_nearest(run):
    write_annotations([FRAMES[0], tiny.annotation("We ran", ("Self_moton", "ran", {}))], "typo.jsonl")
    with pytest.raises(SystemExit, match=r"typo\.jsonl, line 2: .*Did you mean Self_motion"):
        run("--encoder encoder --train_files typo.jsonl")
