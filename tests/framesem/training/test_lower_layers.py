import pytest
import torch

import tiny
from framesem import FrameProcessor, InputError, SSMRCConfig, SSMRCForMultipleChoice
from framesem.training.reading.lower_layers import LowerLayers


@pytest.mark.parametrize("architecture", [*tiny.ARCHITECTURES, "t5", "bart"])
def test_stored_states_give_the_same_answers_and_gradients_with_the_lower_layers_skipped(architecture, tiny_parser):
    torch.manual_seed(0)
    config = tiny.encoder_config(architecture)
    if architecture == "bart":
        config.encoder_layers = 2
    model = SSMRCForMultipleChoice(SSMRCConfig(encoder_config=config, use_syntax=False, use_frames=False)).eval()
    processor = FrameProcessor(tiny.tokenizer(architecture), tiny_parser, encoder_decoder=config.is_encoder_decoder)
    lower = LowerLayers(model.ssmrc.backbone, 1)
    for weight in lower.weights().values():
        weight.requires_grad_(False)

    def tokens(questions, **options):
        return {name: t for name, t in tiny.ask(processor, questions, **options).items() if "words" not in name}

    def answers_and_gradients(**inputs):
        output = model(**inputs, labels=torch.tensor([2, 1, 4]))
        return output.logits, torch.autograd.grad(output.loss, [w for w in model.parameters() if w.requires_grad])

    batch = tokens(tiny.QUESTIONS, padding="max_length")
    expected = answers_and_gradients(**batch)
    alone = [lower.states(tokens([question]))[0] for question in tiny.QUESTIONS]
    stored = processor.collate([{name: states.numpy() for name, states in row.items()} for row in alone])
    lower.skip_in(model, batch)
    torch.testing.assert_close(answers_and_gradients(**batch), expected)

    first_layer = next(weight for name, weight in lower.weights().items() if ".0." in name and weight.ndim == 2)
    first_layer.fill_(torch.nan)
    torch.testing.assert_close(answers_and_gradients(**batch, **stored), expected, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("count", [-1, 2])
def test_some_layers_must_be_left_to_train(count):
    with pytest.raises(InputError, match="from 1 to 1"):
        LowerLayers(tiny.ssmrc().ssmrc.backbone, count)
