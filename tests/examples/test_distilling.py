"""A teacher's outputs stand in for the labels that the files lack."""

import random
from copy import deepcopy
from pathlib import Path

import pytest

import tiny
from framesem import Annotation, FrameParser
from framesem.training.parsing.batches import TrainingBatches
from framesem.training.parsing.corpus import Coverage, ParserExample
from framesem.training.parsing.loss import ParserLoss
from runs import distance, train, weights, write_inputs

PLAIN = ["They chose the cake.", "We gave it up.", "The dog ran home, and a man bought the car.", "We chose a cat"]


@pytest.fixture
def teacher(tiny_parser):
    return tiny.with_events(tiny_parser)


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs(dropout=0.0)
    tiny.with_events(FrameParser.from_pretrained("parser")).save_pretrained("parser")
    Path("plain.txt").write_text("\n\n".join(PLAIN))


def gradients(student, teacher):
    """Return the size of the gradient in each part of the student, on plain text and without dropout."""
    examples = [ParserExample(Annotation(text), Coverage.OTHER) for text in PLAIN]
    random.seed(0)
    batch = TrainingBatches(examples, student, is_taught=True, batch_words=99, seed=0)[0]
    loss = ParserLoss(student, deepcopy(teacher.network).requires_grad_(False), shares_states=True).eval()
    loss(batch)["loss"].backward()
    parts = {name: list(part.parameters()) for name, part in student.network.named_modules() if name.endswith("_head")}
    return {name: sum(w.grad.norm().item() for w in part if w.grad is not None) for name, part in parts.items()}


def test_a_student_that_equals_its_teacher_has_nothing_to_learn(teacher):
    assert max(gradients(deepcopy(teacher), teacher).values()) < 1e-3


@pytest.mark.parametrize(
    "head",
    [
        "syntax_head",
        "target_head",
        "frame_head",
        "element_head",
        "event_head.predicate_head",
        "event_head.argument_head",
    ],
)
def test_each_head_learns_from_plain_text(teacher, head):
    student = deepcopy(teacher)
    for weight in student.network.get_submodule(head).parameters():
        weight.data *= 1.5
    assert gradients(student, teacher)[head] > 0.05


@pytest.mark.usefixtures("inputs")
def test_fine_tuning_on_frames_keeps_the_events():
    def predicates(folder):
        return [[event.target for event in one.events] for one in FrameParser.from_pretrained(folder).parse(PLAIN)]

    train("parser", "--max_steps 2 --learning_rate 1e-4")
    assert predicates("out") == predicates("parser") != [[]] * len(PLAIN)


@pytest.mark.usefixtures("inputs")
def test_a_smaller_parser_learns_from_a_teacher_that_is_trained_first():
    smaller = "--encoder_layers 1 --intermediate_size 3 --lstm_layers 1 --lora_rank 0 --freeze_embeddings --soap"
    flags = f"{smaller} --plain_files plain.txt --teacher_encoder encoder --teacher_steps 2 --max_steps 3"
    after, before = train("parser", flags), weights("parser")
    student, teacher = (FrameParser.from_pretrained(folder).network for folder in ("out", "out/teacher/parser"))
    assert [len(network.encoder.encoder.layer) for network in (student, teacher)] == [1, 2]
    assert student.encoder.encoder.layer[0].intermediate.dense.out_features == 3
    assert len(student.element_head.reader.rightward) == len(student.event_head.argument_head.reader.leftward) == 1
    assert distance(after, before, "word_embeddings") == 0 < distance(after, before, "predicate_head.output.1.bias")
    assert distance(train("parser", flags), after) == 0


@pytest.mark.usefixtures("inputs")
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--teacher parser --teacher_encoder encoder", "not both"),
        ("--plain_files plain.txt --encoder_learning_rate 0", "Nothing would label plain_files"),
        ("--lstm_layers 0", "lstm_layers must be at least 1"),
        ("--teacher other", "same labels of syntax"),
    ],
)
def test_flags_that_cannot_work_are_refused(flags, cause):
    other = FrameParser.from_pretrained("parser")
    other.network.config.parts_of_speech.reverse()
    other.save_pretrained("other")
    with pytest.raises(SystemExit, match=cause):
        train("parser", flags)
