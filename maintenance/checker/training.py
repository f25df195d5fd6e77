"""Train the checker: low-rank adapters and a token classifier on an NLI encoder."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import Accelerator
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForTokenClassification, PreTrainedModel, get_linear_schedule_with_warmup, set_seed

from framesem.checking.labels import LABELS
from framesem.checking.queries import QueryEncoder
from maintenance.checker.corpora import read_corpus, read_plain
from maintenance.checker.features import Features, case_features
from maintenance.checker.grammar import Grammar
from maintenance.checker.mixing import training_cases
from modeling_fmsr.nearby_attention import attend_nearby

logger = logging.getLogger(__name__)

_ALPHA, _WARMUP = 48, 0.06
_LOGGING_STEPS = 200


@dataclass
class CheckerRecipe:
    """The settings of a run, as examples/recipes/checker.json gives them.

    Attributes:
        corpora: How many cases to draw from each data set.
        synthetic: How many cases to make of each kind.
        layers: How many of the encoder's layers to keep.
        premise_tokens, claim_tokens: How much of a source and of an answer one pass reads.
    """

    model_name_or_path: str
    corpora: dict[str, int]
    synthetic: dict[str, int]
    layers: int
    premise_tokens: int
    claim_tokens: int
    lora_rank: int
    learning_rate: float
    batch_tokens: int
    seed: int = 0


def training_features(recipe: CheckerRecipe, folder: Path, tokenizer: Any) -> list[Features]:
    corpora = {name: read_corpus(name, folder) for name in recipe.corpora}
    grammar = Grammar(read_plain(folder), Random(recipe.seed))
    cases = list(training_cases(corpora, grammar, recipe.corpora | recipe.synthetic))
    featurize = partial(case_features, encoder=QueryEncoder(tokenizer, recipe.premise_tokens, recipe.claim_tokens))
    with Pool() as pool:
        return [one for features in pool.map(featurize, cases) for one in features if one.claims]


def untrained_checker(recipe: CheckerRecipe) -> PreTrainedModel:
    set_seed(recipe.seed)
    model = AutoModelForTokenClassification.from_pretrained(
        recipe.model_name_or_path,
        id2label=dict(enumerate(LABELS)),
        label2id={label: index for index, label in enumerate(LABELS)},
        num_hidden_layers=recipe.layers,
        attention_probs_dropout_prob=0.0,
        ignore_mismatched_sizes=True,
        dtype=torch.float32,
    )
    model.config.update({"premise_tokens": recipe.premise_tokens, "claim_tokens": recipe.claim_tokens})
    attend_nearby(model)
    return model


def with_adapters(model: PreTrainedModel, recipe: CheckerRecipe) -> Any:
    layers = r".*\.layer\..*\.(query_proj|key_proj|value_proj|dense)"
    config = LoraConfig(r=recipe.lora_rank, lora_alpha=_ALPHA, target_modules=layers, task_type="TOKEN_CLS")
    return get_peft_model(model, config)


def length_batches(features: Iterable[Features], recipe: CheckerRecipe) -> list[list[Features]]:
    """Return batches of about `batch_tokens` tokens, each of inputs of one length, in random order."""
    random, batches = Random(recipe.seed), [list[Features]()]
    for one in sorted(features, key=lambda one: (len(one.input_ids) // 16, random.random())):
        if (len(batches[-1]) + 1) * len(one.input_ids) > recipe.batch_tokens and batches[-1]:
            batches.append([])
        batches[-1].append(one)
    random.shuffle(batches)
    return batches


def train_checker(model: PreTrainedModel, batches: Sequence[list[Features]], recipe: CheckerRecipe) -> Any:
    """Train for one pass over the batches, and return the model with its adapters."""
    model = with_adapters(model, recipe)
    accelerator = Accelerator(mixed_precision="bf16" if torch.cuda.is_available() else "no")
    trained = [parameter for parameter in model.to(accelerator.device).parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, recipe.learning_rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, _WARMUP * len(batches), len(batches))
    losses = []
    for step, batch in enumerate(batches, 1):
        with accelerator.autocast():
            loss = _loss(model.train(), batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.detach())
        if step % _LOGGING_STEPS == 0:
            logger.info("Step %d of %d: loss %.3f", step, len(batches), torch.stack(losses[-_LOGGING_STEPS:]).mean())
    return model.eval()


def _loss(model: PreTrainedModel, batch: Sequence[Features]) -> Tensor:
    """The cross-entropy of the claims plus that of the words. A token with several right labels may have any."""
    ids = pad_sequence([torch.tensor(one.input_ids) for one in batch], batch_first=True, padding_value=-1)
    ids = ids.to(model.device)
    log_probabilities = model(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).logits.float().log_softmax(-1)
    loss = log_probabilities.new_zeros(())
    for targets in ([one.claims for one in batch], [one.words for one in batch]):
        if places := [(row, position) for row, labelled in enumerate(targets) for position in labelled]:
            is_right = torch.tensor([mask for labelled in targets for mask in labelled.values()], device=model.device)
            predicted = log_probabilities[torch.tensor(places, device=model.device).unbind(1)]
            loss -= predicted.masked_fill(~is_right, -torch.inf).logsumexp(-1).mean()
    return loss
