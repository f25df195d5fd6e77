"""What tools expect of any transformers model, after transformers' own tests/test_modeling_common.py.

It imports nothing of ours, so that a stranger can run it.
"""

import copy
import pickle
import traceback
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
import transformers
from torch.testing import assert_close
from transformers import AutoModel, AutoProcessor, DataCollatorWithPadding

import stranger

CHECKS = {}


def check(function):
    CHECKS[function.__name__] = function
    return function


class Saved:
    """A saved model with two layers of width 16, and some rows for its task."""

    def __init__(self, folder, task, rows, **trust):
        self.folder, self.task, self.rows, self.trust = str(folder), task, rows, trust
        head = "ForMultipleChoice" if task == "multiple-choice" else "ForSequenceClassification"
        self.auto_class = getattr(transformers, f"AutoModel{head}")
        self.base = AutoModel.from_pretrained(folder, **trust)
        self.processor = AutoProcessor.from_pretrained(folder, **trust)
        self.inputs = stranger.featurize(self.processor, rows, return_tensors="pt")
        self.labels = torch.ones(len(rows), dtype=torch.long)
        self._model = self.load(attn_implementation="eager")
        self.logits = self._model(**self.inputs).logits.detach()

    def load(self, **options):
        return self.auto_class.from_pretrained(self.folder, **self.trust, **options)

    def model(self):
        return copy.deepcopy(self._model)

    def assert_same_logits(self, model):
        assert_close(model.eval()(**self.inputs).logits, self.logits, atol=1e-3, rtol=1e-4)


def failures(folder, task, rows):
    """The traceback of each check on remote code, or None where it passes."""
    saved, found = Saved(folder, task, rows, **stranger.TRUST), dict.fromkeys(CHECKS)
    for name, function in CHECKS.items():
        try:
            function(saved)
        except Exception:
            found[name] = traceback.format_exc()
    return found


@check
def config_has_the_encoders_sizes(saved):
    config = saved.base.config
    assert (config.hidden_size, config.num_hidden_layers, config.num_attention_heads) == (16, 2, 2)
    assert type(config).from_dict(config.to_dict()).to_dict() == config.to_dict()
    assert type(config)().hidden_size == 768


@check
def base_model_gives_states_and_a_pooled_vector(saved):
    plain, full = saved.base(**saved.inputs), saved.base(**saved.inputs, output_hidden_states=True)
    assert plain[0] is plain.last_hidden_state and plain[1] is plain.pooler_output
    assert plain.last_hidden_state.shape == (*saved.inputs["input_ids"].shape, 16)
    assert plain.hidden_states is None and plain.attentions is None and len(full.hidden_states) == 3
    assert_close(full.hidden_states[-1], plain.last_hidden_state)
    assert_close(saved.model().base_model(**saved.inputs).pooler_output, plain.pooler_output, atol=1e-3, rtol=1e-4)


@check
def attentions_include_the_papers(saved):
    model = saved.model()
    assert list(model(**saved.inputs)) == ["logits"]
    output, (*rows, tokens) = model(**saved.inputs, output_attentions=True), saved.inputs["input_ids"].shape
    assert [layer.shape for layer in output.attentions] == [(*rows, 2, tokens, tokens)] * 2
    model.config.output_attentions = model.config.output_hidden_states = True
    assert set(model(**saved.inputs)) == {*output, "hidden_states"}
    if model.config.model_type == "fmsr":
        # The paper's attention needs no eager encoder.
        for output in (model(**saved.inputs), saved.base(**saved.inputs, output_attentions=True)):
            assert_close(output.co_attentions.sum(3), torch.ones(*rows, 2, 3))
            assert_close(output.self_attentions.sum(2), torch.ones(*rows, 2, 6))


@check
def tuples_hold_the_same_outputs(saved):
    options = {**saved.inputs, "output_hidden_states": True}
    for model, labels in ((saved.model().base_model, {}), (saved.model(), {"labels": saved.labels})):
        expected = model(**options, **labels).to_tuple()
        assert_close(model(**options, **labels, return_dict=False), expected)
        model.config.return_dict = False
        assert_close(model(**options, **labels), expected)


@check
def stock_collator_pads_single_rows(saved):
    processor, model = saved.processor, saved.model()
    rows = [{name.replace("passage", "text"): text for name, text in row.items()} for row in saved.rows]
    alone = [{**processor(**row), "label": 1} for row in rows]
    assert_close(dict(DataCollatorWithPadding(processor)(alone)), processor.collate(alone))
    for options, length in (({"pad_to_multiple_of": 97}, 97), ({"padding": "max_length", "max_length": 98}, 98)):
        batch = DataCollatorWithPadding(processor, **options)(alone)
        output = model(**batch)
        assert batch["input_ids"].shape[-1] == length and output.loss.isfinite()
        assert_close(output.logits, saved.logits, atol=1e-3, rtol=1e-4)


@check
def pipeline_takes_a_processor(saved):
    options = {"processor": saved.processor, "device": "cpu"}
    from_folder = transformers.pipeline(saved.task, saved.folder, trust_remote_code=True, **options)
    in_memory = transformers.pipeline(saved.task, saved.model(), **options)
    for pipeline in (from_folder, in_memory):
        best = [answer.get("score") or max(answer["scores"]) for answer in pipeline(saved.rows, batch_size=2)]
        assert pipeline.processor is saved.processor
        assert_close(torch.tensor(best), saved.logits.softmax(-1).amax(-1), atol=1e-3, rtol=0)


@check
def pipeline_gives_its_precision_to_the_parser(saved):
    pipeline = transformers.pipeline(saved.task, saved.folder, device="cpu", dtype="bfloat16", trust_remote_code=True)
    assert {weight.dtype for weight in pipeline.processor.parser.network.parameters()} == {torch.bfloat16}
    assert len(pipeline(saved.rows)) == len(saved.rows)


@check
def no_frame_branch_means_no_parse(saved):
    bare = {"max_structures": 0} if saved.task == "text-classification" else {"use_syntax": False, "use_frames": False}
    config = saved.model().config
    config.update(bare)
    model = type(saved.model())(config).eval()
    pipeline = transformers.pipeline(saved.task, model, processor=copy.deepcopy(saved.processor), device="cpu")
    expected = model(**saved.inputs).logits.softmax(-1).amax(-1)[0]
    with patch.object(type(saved.processor.parser), "parse", side_effect=AssertionError("It parsed.")):
        (answer,) = pipeline(saved.rows[:1])
    assert abs((answer.get("score") or max(answer["scores"])) - expected) < 1e-3


@check
def embeddings_stand_for_ids(saved):
    model, inputs = saved.model(), dict(saved.inputs)
    embeddings = model.get_input_embeddings()(inputs.pop(model.main_input_name))
    assert_close(model(**inputs, inputs_embeds=embeddings).logits, saved.logits)


@check
def embeddings_can_be_resized(saved):
    model = saved.model()
    model.resize_token_embeddings(200, mean_resizing=False)
    assert model.config.vocab_size == len(type(model)(model.config).get_input_embeddings().weight) == 200
    # A decoder's new tokens take a little of its probability.
    assert_close(model(**saved.inputs).logits, saved.logits, atol=0.05, rtol=0)


@check
def gradient_checkpointing_keeps_the_gradients(saved):
    def gradients(model):
        torch.manual_seed(0)
        model.train()(**saved.inputs, labels=saved.labels).loss.backward()
        return {name: weight.grad for name, weight in model.named_parameters() if weight.requires_grad}

    model = saved.model()
    model.gradient_checkpointing_enable()
    assert model.is_gradient_checkpointing
    assert_close(gradients(model), gradients(saved.model()))
    model.gradient_checkpointing_disable()
    assert not model.is_gradient_checkpointing


@check
def attention_can_be_switched(saved):
    model = saved.load(attn_implementation="sdpa")
    saved.assert_same_logits(model)
    model.set_attn_implementation("eager")
    assert len(model(**saved.inputs, output_attentions=True).attentions) == 2


@check
def it_loads_from_shards_a_state_dict_and_a_pickle(saved):
    model = saved.model()
    with TemporaryDirectory() as folder:
        model.save_pretrained(folder, max_shard_size="100KB")
        loaded, report = type(model).from_pretrained(folder, output_loading_info=True)
    assert not any(report.values())
    saved.assert_same_logits(loaded)
    saved.assert_same_logits(type(model).from_pretrained(None, config=model.config, state_dict=model.state_dict()))
    saved.assert_same_logits(pickle.loads(pickle.dumps(saved.load())))


@check
def it_builds_on_the_meta_device_and_takes_a_device_map(saved):
    model = saved.model()
    with torch.device("meta"):
        assert {weight.device.type for weight in type(model)(model.config).parameters()} == {"meta"}
    saved.assert_same_logits(saved.load(device_map="auto", max_memory={"cpu": "1GB"}))


@check
def a_classifier_takes_other_labels_and_problem_types(saved):
    if saved.task != "text-classification":
        return
    count = len(saved.rows)
    for problem_type, labels in {
        "multi_label_classification": torch.ones(count, 5),
        "regression": torch.ones(count, 1),
    }.items():
        model = saved.load(num_labels=labels.shape[1], problem_type=problem_type, ignore_mismatched_sizes=True)
        output = model(**saved.inputs, labels=labels)
        assert output.logits.shape == labels.shape and output.loss.isfinite()
