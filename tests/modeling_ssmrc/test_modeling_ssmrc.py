import random
from itertools import permutations, product

import pytest
import torch
from transformers import AutoModelForMultipleChoice

import tiny
from framesem import FrameProcessor, InputError, SSMRCConfig, SSMRCForMultipleChoice, SSMRCPipeline

FUSIONS, BACKBONES = ["siamese", "mixed", "location_wise"], ["lstm", "gru", "transformer"]
VARIANTS = [
    *((architecture, {}) for architecture in [*tiny.ARCHITECTURES, "t5"]),
    *(("bert", {"fusion": fusion, "fusion_backbone": backbone}) for fusion, backbone in product(FUSIONS, BACKBONES)),
    ("t5", {"use_syntax": False, "use_frames": False}),
    ("bert", {"use_context": False, "train_definitions": True}),
]


@pytest.fixture(scope="module")
def processor(tiny_parser):
    return lambda kind: FrameProcessor(tiny.tokenizer(kind), tiny_parser, encoder_decoder=kind == "t5")


@pytest.mark.parametrize(("architecture", "variant"), VARIANTS, ids=str)
def test_a_question_does_not_depend_on_its_batch_and_every_weight_learns(architecture, variant, processor, device):
    model, processor = tiny.ssmrc(architecture, **variant).to(device), processor(architecture)
    batch = tiny.ask(processor, padding="max_length").to(device)
    for question, logits in zip(tiny.QUESTIONS, model(**batch).logits, strict=True):
        (alone,) = model(**tiny.ask(processor, [question]).to(device)).logits
        torch.testing.assert_close(logits[: len(alone)], alone, atol=2e-3, rtol=1e-3)
        assert alone.exp().sum().item() == pytest.approx(1)
        assert not logits[len(alone) :].exp().any()

    model.train()(**batch, labels=torch.tensor([2, 1, 4], device=device)).loss.backward()
    assert [name for name, w in model.named_parameters() if w.grad is None or not w.grad.isfinite().all()] == []


@pytest.mark.parametrize("architecture", ["bert", "t5"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@torch.no_grad()
def test_half_precision_stays_close(architecture, dtype, processor, device):
    model, batch = tiny.ssmrc(architecture).to(device), tiny.ask(processor(architecture)).to(device)
    exact = model(**batch).logits.exp()
    torch.testing.assert_close(model.to(dtype)(**batch).logits.exp(), exact, atol=0.08, rtol=0)


@pytest.mark.parametrize("architecture", ["t5", "bart"])
@torch.no_grad()
def test_an_encoder_decoder_starts_as_the_pretrained_reader_and_stays_so_when_saved(
    architecture, tmp_path, tiny_parser
):
    reader, tokenizer = tiny.save_t5(tmp_path / "t5", architecture), tiny.tokenizer("t5")
    prompt = tokenizer("They chose cake. The dog ran home.\n\nThe dog?\nOPTIONS:\n- is a cat\n- ran\n- sold it")
    likelihoods = []
    for choice in tiny.QUESTIONS[0]["choices"]:
        labels = tokenizer(choice, return_tensors="pt").input_ids
        likelihoods.append(-reader(torch.tensor([prompt.input_ids]), labels=labels).loss * labels.numel())

    model = SSMRCForMultipleChoice.from_backbone(tmp_path / "t5", definition_encoder="bundled")
    model.save_pretrained(tmp_path / "saved")
    inputs = tiny.ask(FrameProcessor.from_backbone(tmp_path / "t5", parser=tiny_parser), tiny.QUESTIONS[:1])
    for loaded in (model, SSMRCForMultipleChoice.from_pretrained(tmp_path / "saved")):
        torch.testing.assert_close(loaded(**inputs).logits[0], torch.stack(likelihoods).log_softmax(0))


@pytest.mark.parametrize(("labels", "column"), [(["contradiction", "ENTAILMENT", "neutral"], 1), (["LABEL_0"], 0)])
@torch.no_grad()
def test_an_entailment_model_or_reranker_starts_with_its_answers(labels, column, tmp_path, processor):
    classifier = tiny.save_classifier(tmp_path, "roberta", id2label=dict(enumerate(labels)))
    passage, question, choices = tiny.QUESTIONS[0].values()
    pairs = tiny.tokenizer("roberta")([passage] * 3, [f"{question} {c}" for c in choices], padding=True)
    expected = classifier(**pairs.convert_to_tensors("pt")).logits[:, column].log_softmax(0)
    model = SSMRCForMultipleChoice.from_backbone(tmp_path, definition_encoder="bundled")
    torch.testing.assert_close(model(**tiny.ask(processor("roberta"), tiny.QUESTIONS[:1])).logits[0], expected)


@torch.no_grad()
def test_a_checkpoint_of_run_swag_starts_with_its_answers(tmp_path, processor):
    swag = AutoModelForMultipleChoice.from_config(tiny.encoder_config()).eval()
    swag.save_pretrained(tmp_path)
    inputs = tiny.ask(processor("bert"), tiny.QUESTIONS[:1])
    expected = swag(inputs.input_ids, inputs.attention_mask, inputs.token_type_ids).logits.log_softmax(1)
    model = SSMRCForMultipleChoice.from_backbone(tmp_path, definition_encoder="bundled")
    torch.testing.assert_close(model(**inputs).logits, expected)


@pytest.mark.parametrize("architecture", ["bert", "t5"])
def test_the_order_of_the_options_never_changes_the_answer(architecture, processor):
    pipeline = SSMRCPipeline(model=tiny.ssmrc(architecture), processor=processor(architecture), device="cpu")
    # The tokenizer cannot tell the first two apart.
    orders = list(permutations(["a dog", "a Dog", "cake"]))
    answers = pipeline([tiny.QUESTIONS[2] | {"choices": order} for order in orders])
    assert len({answer["answer"] for answer in answers}) == 1
    for order, answer in zip(orders, answers, strict=True):
        assert order[answer["index"]] == answer["answer"]
        assert sorted(zip(order, answer["scores"], strict=True)) == sorted(
            zip(orders[0], answers[0]["scores"], strict=True)
        )


@torch.no_grad()
def test_event_scores_and_the_temperature(tiny_parser):
    model = tiny.ssmrc("t5", compare_events=True)
    processor = FrameProcessor(tiny.tokenizer("t5"), tiny.with_events(tiny_parser), encoder_decoder=True, events=True)
    inputs = tiny.ask(processor, tiny.QUESTIONS[:1])
    matches = inputs.pop("event_matches")
    with pytest.warns(UserWarning, match="event_matches"):
        plain = model(**inputs).logits
    model.ssmrc.event_branch.weight.fill_(0.01)
    model.config.temperature = 2.0
    assert matches.sum(-1).std() > 0
    expected = ((plain + 2 * matches.sum(-1)) / 2).log_softmax(-1)
    torch.testing.assert_close(model(**inputs, event_matches=matches).logits, expected)

    # An annotation that was stored without events is given them.
    bare = tiny.QUESTIONS[0] | {"passage": tiny_parser.parse(tiny.QUESTIONS[0]["passage"])}
    assert torch.equal(tiny.ask(processor, [bare]).event_matches, matches)


def made_up_questions(column, count):
    """Only one kind of label tells the right option from the wrong ones. All else is noise."""

    def word(is_marked=False):
        labels = [random.randrange(2, 12), random.randrange(6), random.randrange(1300, 1310)]
        labels[column] += 15 * is_marked
        return labels

    for _ in range(count):
        label = random.randrange(3)
        yield {
            "passage_words": [word() for _ in range(random.randrange(3, 9))],
            "choice_words": [[word(), word(option == label), word()] for option in range(3)],
            "choice_mask": [1] * 3,
            "label": label,
        }


@pytest.mark.parametrize(
    ("fusion", "column", "needed"),
    [("siamese", 0, "use_syntax"), ("mixed", 2, "use_frames"), ("location_wise", 2, "use_frames")],
)
def test_the_branch_alone_learns_what_only_its_labels_can_tell(fusion, column, needed, processor):
    def accuracy(**variant):
        random.seed(0)
        torch.manual_seed(0)
        model = SSMRCForMultipleChoice(SSMRCConfig(use_context=False, fusion=fusion, fusion_size=32, **variant))
        optimizer = torch.optim.Adam(model.parameters(), 0.02)
        for _ in range(50):
            optimizer.zero_grad()
            model(**collate(list(made_up_questions(column, 32)))).loss.backward()
            optimizer.step()
        unseen = collate(list(made_up_questions(column, 200)))
        return (model.eval()(**unseen).logits.argmax(1) == unseen["labels"]).float().mean()

    collate = processor("bert").collate
    assert accuracy() > 0.9
    assert accuracy(**{needed: False}) < 0.5


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fusion": "late"}, "siamese, mixed, location_wise"),
        ({"fusion_backbone": "cnn"}, "lstm, gru, transformer"),
        ({"use_syntax": False, "use_frames": False, "use_context": False}, "at least one"),
        ({"format_version": 4}, "Upgrade"),
        ({"temperature": 0.0}, "above 0"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        SSMRCConfig(**settings)


def test_the_explanation_shows_the_evidence_and_the_shared_frames(processor):
    passage = tiny.annotation(
        "We made a car. It is late. They made cake. A dog ran.",
        ("Manufacturing", "made", {"Producer": "We"}),
        ("Food", "cake", {}),
        ("Self_motion", "ran", {}),
    )
    question = tiny.annotation("They made what?", ("Manufacturing", "made", {"Product": "what"}))
    choices = [tiny.annotation("cake", ("Food", "cake", {})), tiny.annotation("Cake", ("People", "Cake", {}))]
    pipeline = SSMRCPipeline(model=tiny.ssmrc(), processor=processor("bert"), device="cpu")
    explanation = pipeline({"passage": passage, "question": question, "choices": choices}, explain=True)["explanation"]
    assert explanation["read"] == [[0, len(passage.text)]]
    assert [sentence["text"] for sentence in explanation["evidence"]] == ["We made a car.", "They made cake."]
    making, food = explanation["shared_frames"]
    assert making == {
        "frame": "Manufacturing",
        "passage": {"target": "made", "roles": [{"role": "Producer", "text": "We"}]},
        "question": [{"target": "made", "roles": [{"role": "Product", "text": "what"}]}],
        "choices": [],
    }
    assert (food["frame"], [use["index"] for use in food["choices"]]) == ("Food", [0])
