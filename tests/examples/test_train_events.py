import json
import runpy
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import tiny
from framesem import FrameParser
from framesem.parser_training import score_events
from framesem.training.parsing.event_scoring import compare_events
from framesem.training.parsing.propbank import read_events

SCRIPT = Path(__file__).parents[2] / "examples/train_frame_parser.py"
FRAME_FILE = """<frameset><predicate lemma="lend"><roleset id="lend.02" name="give for a while">
<aliases><alias pos="v">lend</alias></aliases>
<roles>
  <role descr="lender" f="PAG" n="0"/>
  <role descr="thing lent" f="PPT" n="1"><rolelink class="Lending" resource="FrameNet">theme</rolelink></role>
</roles>
<example><text>You lend cake</text><propbank>
  <rel relloc="1">lend</rel><arg type="ARG0" start="0" end="0">You</arg><arg type="ARG1" start="2" end="2">cake</arg>
</propbank></example>
</roleset></predicate></frameset>"""


def sentence(text, start, end, *arguments):
    predicate = {"roleset": "lend.02", "pos": "VERB", "start": start, "end": end, "arguments": arguments}
    return {"text": text, "predicates": [predicate]}


SENTENCES = [
    sentence("We lend the car", 3, 7, ["ARG0", 0, 2], ["ARG1", 8, 15]),
    sentence("A cat they lend", 11, 15, ["ARG1", 0, 5], ["ARG0", 6, 10]),
]


def read(*records):
    Path("read.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return read_events(["read.jsonl"])


@pytest.fixture
def run(tmp_path, monkeypatch, tiny_parser_folder):
    monkeypatch.chdir(tmp_path)
    Path("events.jsonl").write_text("".join(json.dumps(record) + "\n" for record in SENTENCES))
    Path("tree.jsonl").write_text('{"text": "We ran"}\n')
    Path("frames").mkdir()
    Path("frames/lend.xml").write_text(FRAME_FILE)

    def run(flags):
        common = f"--use_cpu --parser {tiny_parser_folder} --output_dir out --propbank_frames_dir frames"
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), *f"{common} {flags}".split()])
        runpy.run_path(str(SCRIPT), run_name="__main__")

    return run


def test_events_are_learned_and_the_rest_is_kept(run, card):
    (tiny_parser := tiny.parser()).save_pretrained("start")
    frozen = "--encoder_learning_rate 0 --weight_decay 0.1"
    run(f"--parser start {frozen} --event_files events.jsonl --max_steps 60 --learning_rate 3e-3 --save_strategy no")
    parser = FrameParser.from_pretrained("out", device="cpu")
    assert score_events(parser, read(*SENTENCES))["verb_argument_f1_given_predicates"] == 100
    (event,) = (event for event in parser.parse("We lend the car", layers="events").events if event.lemma == "lend")
    assert (event.roleset, event.frame, event.agent, event.patient) == ("lend.02", "Lending", "We", "the car")
    assert [(one.name, one.role) for one in event.arguments] == [("lender", "Lender"), ("thing lent", "Theme")]
    assert parser.parse("They chose cake.", layers=("frames", "syntax")) == tiny_parser.parse("They chose cake.")


def test_a_resumed_run_equals_one_that_was_not_stopped(run):
    flags = "--event_files events.jsonl --batch_words 1 --lr_scheduler_type constant --save_steps 2"
    run(f"{flags} --max_steps 5 --output_dir whole")
    run(f"{flags} --max_steps 2")
    saved_at = Path("out/checkpoint-2/model.safetensors").stat().st_mtime_ns
    run(f"{flags} --max_steps 5")
    assert Path("out/checkpoint-2/model.safetensors").stat().st_mtime_ns == saved_at
    torch.testing.assert_close(*(load_file(Path(folder, "model.safetensors")) for folder in ("out", "whole")))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("", "nothing to learn from"), ("--event_files tree.jsonl", "hold no events")],
)
def test_bad_flags_are_refused(run, flags, cause):
    with pytest.raises(SystemExit, match=cause):
        run(flags)


def test_a_roleset_that_the_parser_lacks_is_refused(run):
    Path("new.jsonl").write_text(Path("events.jsonl").read_text().replace("lend.02", "lend.90"))
    with pytest.raises(SystemExit, match=r"lacks the rolesets of 2 events \(lend.90\). Define them in --lexicon"):
        run("--event_files new.jsonl")


@pytest.mark.usefixtures("run")
def test_an_argument_needs_its_label_and_its_exact_span():
    wrong = sentence("We lend the car", 3, 7, ["ARG0", 0, 2], ["ARG1", 12, 15], ["R-ARG1", 8, 11])
    found = read(wrong, {"text": SENTENCES[1]["text"], "predicates": []})
    scores = compare_events(read(*SENTENCES), found, read(wrong, SENTENCES[1]))
    # One of two found is among the four; with the predicates given, three of four are.
    assert scores["verb_argument_f1"] == pytest.approx(100 / 3)
    assert scores["verb_argument_f1_given_predicates"] == 75
    assert scores["verb_predicate_f1"] == pytest.approx(200 / 3)


def test_propbank_is_rebuilt_from_masked_words(tmp_path, monkeypatch, capsys):
    words = ["We PRON 2", "gave VERB 0", "it PRON 2", "all DET 3", "up ADP 2"]
    rows = [f"{n}\t{w}\t_\t{pos}\t_\t_\t{head}\tdep\t_\t_" for n, (w, pos, head) in enumerate(map(str.split, words), 1)]
    sentences = (f"# sent_id = email-a_1-000{n}\n" + "\n".join(rows) + "\n\n" for n in (1, 2))
    (tmp_path / "ud.conllu").write_text("".join(sentences))
    labels = ["- - (ARG0*)", "give give_up.07 (V*)", "- - (ARG1*", "- - *)", "- - (C-V*)"]
    lines = [f"a_1.xml 1 {n} [WORD] X * {label}" for n, label in enumerate(labels)]
    (tmp_path / "a_1.xml.gold_skel").write_text("a_1.xml 0 0 [WORD] X * - -\n\n" + "\n".join(lines) + "\n\n")
    monkeypatch.setattr(sys, "argv", ["rebuild", str(tmp_path), str(tmp_path / "ud.conllu")])
    runpy.run_path(str(SCRIPT.parents[1] / "maintenance/rebuild_propbank.py"), run_name="__main__")
    printed = capsys.readouterr()
    arguments = [["ARG0", 0, 2], ["ARG1", 8, 14], ["C-V", 15, 17]]
    assert json.loads(printed.out)["predicates"] == [
        {"roleset": "give_up.07", "pos": "VERB", "start": 3, "end": 7, "arguments": arguments}
    ]
    assert "Left out 1 of 2" in printed.err
