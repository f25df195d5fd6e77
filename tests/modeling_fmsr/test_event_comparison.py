"""The parts of FMSR that are ours: events, both orders, and DeBERTa's nearby attention."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from datasets import Dataset
from transformers import AutoModelForSequenceClassification

import tiny
from framesem import Annotation, FMSRForSequenceClassification, FMSRPipeline, FrameProcessor
from modeling_fmsr.nearby_attention import NearbyAttention
from processors.alignment.word_flags import WORD_FLAGS

TEXTS = [
    Annotation.from_dict({"text": text, "events": []})
    for text in ("the dog ran home", "a cat", "how do you draw a man?", "")
]


def features(firsts, seconds, architecture="bert", symmetric=False):
    processor = tiny.processor(architecture)
    processor.events, processor.symmetric = True, symmetric
    return processor(firsts, seconds, return_tensors="pt")


@pytest.mark.parametrize("architecture", ["bert", "deberta-v2"])
def test_both_orders_are_the_mean_of_two_plain_readings(architecture):
    both, plain = (tiny.fmsr(architecture, compare_events=True, both_orders=flag).fmsr for flag in (True, False))

    def encode(model, *texts):
        given = features(*texts, architecture)
        return model.encode(
            *(given.get(name) for name in ("input_ids", "attention_mask", "token_type_ids", "text_tokens"))
        )

    forward, backward = encode(plain, TEXTS[:2], TEXTS[1:3]), encode(plain, TEXTS[1:3], TEXTS[:2])
    found = encode(both, TEXTS[:2], TEXTS[1:3])
    torch.testing.assert_close(found.context, (forward.context + backward.context) / 2)
    # "dog" is token 2 of [CLS] the dog ran home [SEP] a cat, and token 5 of [CLS] a cat [SEP] the dog.
    torch.testing.assert_close(found.token_states[0, 2], (forward.token_states[0, 2] + backward.token_states[0, 5]) / 2)


def test_a_symmetric_model_ignores_order_and_its_batch(device):
    model = tiny.fmsr(grounded=True, compare_events=True, both_orders=True).to(device)

    def logits(*texts):
        return model(**features(*texts, symmetric=True).to(device)).logits

    together = logits(TEXTS, TEXTS[1:] + TEXTS[:1])
    torch.testing.assert_close(together, logits(TEXTS[1:] + TEXTS[:1], TEXTS))
    torch.testing.assert_close(together[:1], logits(TEXTS[:1], TEXTS[1:2]), atol=1e-4, rtol=1e-4)


def test_findings_move_the_logits_and_cached_states_do_not():
    model, given = tiny.fmsr(compare_events=True), features(TEXTS[:1], TEXTS[2:3])
    logits = model(**given).logits
    encoded = model.fmsr.encode(given["input_ids"], given["attention_mask"], given["token_type_ids"])
    torch.testing.assert_close(
        model(**given, context=encoded.context, token_states=encoded.token_states).logits, logits
    )
    given["compared_words"][..., 2] = 1
    assert not torch.allclose(model(**given).logits, logits)


def test_both_orders_give_the_states_and_attentions_of_the_order_given():
    given, wanted = (
        features(TEXTS[:2], TEXTS[1:3], "deberta-v2"),
        {"output_hidden_states": True, "output_attentions": True},
    )
    both, plain = (tiny.fmsr("deberta-v2", both_orders=flag)(**given, **wanted) for flag in (True, False))
    assert len(both.attentions) == 2
    torch.testing.assert_close((both.hidden_states, both.attentions), (plain.hidden_states, plain.attentions))


@pytest.mark.filterwarnings("error")
def test_an_annotation_without_events_gets_the_parsers_and_keeps_its_frames():
    processor = FrameProcessor(tiny.tokenizer(), tiny.with_events(tiny.parser()), events=True)
    texts = "They chose cake.", "We gave it up, and they chose it."
    assert any(annotation.events for annotation in processor.annotate(texts))
    stored = processor.parser.parse(texts, layers=("frames", "syntax"))
    of_older_code = [SimpleNamespace(frames=one.frames, to_dict=one.to_dict) for one in stored]
    for pair in (stored, [one.to_dict() for one in stored], of_older_code):
        assert processor(*pair).data == processor(*texts).data
    assert processor(replace(stored[0], frames=()), stored[1])["structures"][0] == [[0]]


@pytest.mark.parametrize("kind", [None, "numpy", "torch"])
def test_the_features_come_whole_through_a_data_set(kind):
    processor = tiny.processor()
    processor.events = True
    rows = Dataset.from_dict(processor(TEXTS[:3], TEXTS[1:]).data).with_format(kind)
    torch.testing.assert_close(processor.collate(list(rows)), features(TEXTS[:3], TEXTS[1:]).data)


def test_a_pipeline_asks_its_processor_for_the_events_that_the_model_needs():
    model = tiny.fmsr(compare_events=True)
    answer = FMSRPipeline(model=model, processor=tiny.processor(), device="cpu")(
        {"text": TEXTS[0], "text_pair": TEXTS[1]}
    )
    assert answer["score"] == pytest.approx(model(**features(TEXTS[:1], TEXTS[1:2])).logits.softmax(-1).max().item())


def test_inputs_from_a_processor_without_events_are_refused():
    with pytest.raises(ValueError, match="FrameProcessor with events"):
        tiny.fmsr(compare_events=True)(**tiny.processor()("a dog", "a cat", return_tensors="pt"))


@pytest.mark.parametrize("length", [1, 8, 9, 40])
def test_a_new_model_starts_with_the_logits_of_the_stock_deberta(tmp_path, length):
    relative = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
    tiny.save_classifier(tmp_path, "deberta-v2", **relative, share_att_key=True)
    stock = AutoModelForSequenceClassification.from_pretrained(tmp_path)
    model = FMSRForSequenceClassification.from_backbone(tmp_path, max_structures=0, compare_events=True)
    assert any(isinstance(module, NearbyAttention) for module in model.modules())
    ids, words = torch.randint(4, 30, (2, length)), torch.ones(2, 2, 1, 3, dtype=torch.long)
    torch.testing.assert_close(model(ids, compared_words=words).logits, stock(ids).logits)


@pytest.mark.parametrize(
    ("settings", "layers"),
    [
        ({"max_structures": 0, "both_orders": True}, None),
        ({"max_structures": 0, "compare_syntax": True}, ["syntax"]),
        ({"compare_syntax": True}, ["frames", "syntax"]),
        ({"max_structures": 0, "compare_events": True}, ["frames", "syntax", "events"]),
    ],
)
def test_a_pipeline_parses_what_its_model_reads_and_the_rest_to_explain(settings, layers, monkeypatch):
    parser, asked = tiny.with_events(tiny.parser()), []
    parse = parser.parse
    monkeypatch.setattr(parser, "parse", lambda texts, layers: asked.append(layers) or parse(texts, layers=layers))
    model, processor = tiny.fmsr(**settings), FrameProcessor(tiny.tokenizer(), parser)
    match = FMSRPipeline(model=model, processor=processor, device="cpu")
    pairs = [{"text": "They chose cake.", "text_pair": other} for other in ("We gave it up, and they chose it.", "No.")]

    scores = [result["score"] for result in match(pairs)]
    assert asked == ([layers] if layers else [])
    explained = match(pairs, explain=True)
    assert asked[-1] == ["frames", "syntax", "events"] and len(asked) <= 2
    assert explained[0]["explanation"]["frames"]
    # The layers that were parsed only to explain, or by a processor that is used alone, do not move the score.
    assert [result["score"] for result in explained] == pytest.approx(scores, abs=1e-5)
    logits = model(**processor(*pairs[0].values(), return_tensors="pt")).logits
    assert logits.softmax(-1).max().item() == pytest.approx(scores[0], abs=1e-5)


def test_a_comparison_by_syntax_ignores_the_flags_of_events():
    model, given = tiny.fmsr(compare_syntax=True), features(TEXTS[:1], TEXTS[2:3])
    logits = model(**given).logits
    given["compared_words"][..., 2] |= 1 << WORD_FLAGS.index("verb swapped")
    torch.testing.assert_close(model(**given).logits, logits)
    given["compared_words"][..., 2] |= 1 << WORD_FLAGS.index("syntax swapped")
    assert not torch.allclose(model(**given).logits, logits)
