"""What `featurize` gives for a frozen encoder."""

import pytest
import torch
from transformers import TrainingArguments

import tiny
from framesem import FrameProcessor, training
from framesem.tables.examples import Example
from framesem.tables.questions import QuestionRow


@pytest.mark.parametrize(
    ("settings", "stored"),
    [({}, {"context"}), ({"grounded": True}, set()), ({"compare_events": True}, {"context", "token_states"})],
)
@torch.no_grad()
def test_stored_outputs_give_the_encoders_logits(tmp_path, settings, stored):
    model, events = tiny.fmsr(**settings), "compare_events" in settings
    processor = FrameProcessor(tiny.tokenizer(), tiny.with_events(tiny.parser()), events=events)
    task = training.TrainingData(None, {"test": [Example(*pair, None, {}, "a row") for pair in tiny.PAIRS]}, None)
    frozen = training.ModelArguments("", freeze_encoder=True, cache_dir=str(tmp_path))
    flags = frozen, training.DataArguments(), TrainingArguments(tmp_path, use_cpu=True)
    rows = training.featurize(task, model, processor, flags)["test"]
    batch = processor.collate([rows[index] for index in range(len(rows))])
    assert batch.keys() & {"context", "token_states"} == stored
    afresh = model(**processor(*zip(*tiny.PAIRS, strict=True), return_tensors="pt")).logits
    torch.testing.assert_close(model(**batch).logits, afresh, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_stored_lower_layers_give_the_readers_logits_for_questions_of_unequal_length(tmp_path):
    model, processor = tiny.ssmrc(), tiny.processor()
    afresh = model(**tiny.ask(processor, questions := tiny.QUESTIONS[::2])).logits
    rows = [QuestionRow(**question, label=None, where="a row") for question in questions]
    frozen = training.ReaderArguments("", frozen_layers=1)
    flags = frozen, training.QuestionArguments(), TrainingArguments(tmp_path, use_cpu=True)
    stored = training.featurize_questions({"test": rows}, model, processor, flags)["test"]
    torch.testing.assert_close(model(**processor.collate([stored[0], stored[1]])).logits, afresh, atol=1e-4, rtol=1e-4)
