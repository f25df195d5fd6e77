"""What tools expect of any transformers model. It imports nothing of ours, so that a stranger can run it."""

import torch
import transformers
from transformers import AutoModel, AutoProcessor, DataCollatorWithPadding

import stranger


def check_all(folder, task, rows, **trust):
    head = "ForMultipleChoice" if task == "multiple-choice" else "ForSequenceClassification"
    options = {"attn_implementation": "eager", **trust}
    base = AutoModel.from_pretrained(folder, **options)
    model = getattr(transformers, f"AutoModel{head}").from_pretrained(folder, **options)
    processor = AutoProcessor.from_pretrained(folder, **trust)
    inputs = stranger.featurize(processor, rows, return_tensors="pt")
    with torch.no_grad():
        check_states(base, inputs)
        check_attentions(model, inputs)
        check_collator(model, processor, rows, inputs)
    check_resizing(model)


def check_states(base, inputs):
    config = base.config
    assert (config.hidden_size, config.num_hidden_layers, config.num_attention_heads) == (16, 2, 2)
    plain, full = base(**inputs), base(**inputs, output_hidden_states=True)
    assert plain[0] is plain.last_hidden_state and plain[1] is plain.pooler_output
    assert plain.last_hidden_state.shape == (*inputs["input_ids"].shape, 16)
    assert plain.hidden_states is None and plain.attentions is None and len(full.hidden_states) == 3
    torch.testing.assert_close(full.hidden_states[-1], plain.last_hidden_state)
    torch.testing.assert_close(base(**inputs, return_dict=False), plain.to_tuple())


def check_attentions(model, inputs):
    assert list(model(**inputs)) == ["logits"]
    output, (*rows, tokens) = model(**inputs, output_attentions=True), inputs["input_ids"].shape
    assert [layer.shape for layer in output.attentions] == [(*rows, 2, tokens, tokens)] * 2
    model.config.output_attentions = True
    assert list(model(**inputs)) == list(output)
    model.config.output_attentions = False
    if model.config.model_type == "fmsr":
        assert output.co_attentions.shape == (*rows, 2, 3, 3) and output.self_attentions.shape == (*rows, 2, 3, 6)
        torch.testing.assert_close(output.co_attentions.sum(3), torch.ones(*rows, 2, 3))
        torch.testing.assert_close(output.self_attentions.sum(2), torch.ones(*rows, 2, 6))


def check_collator(model, processor, rows, inputs):
    alone = [{**processor(**{k.replace("passage", "text"): v for k, v in row.items()}), "label": 1} for row in rows]
    torch.testing.assert_close(dict(DataCollatorWithPadding(processor)(alone)), processor.collate(alone))
    for options, length in (({"pad_to_multiple_of": 97}, 97), ({"padding": "max_length", "max_length": 98}, 98)):
        batch = DataCollatorWithPadding(processor, **options)(alone)
        output = model(**batch)
        assert batch["input_ids"].shape[-1] == length and output.loss.isfinite()
        torch.testing.assert_close(output.logits, model(**inputs).logits, atol=1e-3, rtol=1e-4)


def check_resizing(model):
    model.resize_token_embeddings(200, mean_resizing=False)
    assert model.config.vocab_size == len(type(model)(model.config).get_input_embeddings().weight) == 200


def check_pipeline(folder, task, rows):
    processor = AutoProcessor.from_pretrained(folder, **stranger.TRUST)
    for given in ({}, {"processor": processor}):
        pipeline = transformers.pipeline(task, folder, device="cpu", dtype="bfloat16", **given, **stranger.TRUST)
        assert {weight.dtype for weight in pipeline.processor.parser.network.parameters()} == {torch.bfloat16}
        assert len(pipeline(rows)) == len(rows)
    assert pipeline.processor is processor
