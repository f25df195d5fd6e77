"""Train the checker on a CPU: low-rank adapters in the top layers of an NLI encoder, and a token classifier."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification, PreTrainedModel, set_seed

from framesem.checking.labels import LABELS
from framesem.checking.queries import QueryEncoder
from framesem.checking.retrieval import SourceIndex, unit_vectors
from framesem.checking.scorers import CheckerScorer
from framesem.checking.sources import Source
from framesem.models.onnx_encoder import OnnxEncoder
from maintenance.checker.cases import NO_CLAIM, SUPPORTED, Case
from maintenance.checker.corpora import read_corpus, read_plain
from maintenance.checker.edits import corrupted
from maintenance.checker.features import Features, case_features
from maintenance.checker.grammar import Grammar
from maintenance.checker.mixing import training_cases
from modeling_fmsr.nearby_attention import attend_nearby

logger = logging.getLogger(__name__)

_ALPHA, _WORD_WEIGHT = 48, 0.5
_WARMUP_STEPS, _DECAY_SHARE, _LOGGING_STEPS = 25, 0.7, 25
# Most sentences of real answers are faithful, and courtesies are soon learned. Only these shares of them are kept.
_FAITHFUL_SHARE, _COURTESY_SHARE = 0.33, 0.35


@dataclass
class CheckerRecipe:
    """The settings of a run, as examples/recipes/checker.json gives them.

    Attributes:
        edited_answers: How many of RAGTruth's faithful answers to take once more, with one edit.
        corpora: How many claims to draw from each of the other data sets.
        synthetic: How many cases to make of each kind.
        premise_tokens: The most of a source that the model reads for one claim.
        long_premise_share: The share of the cases that get twice as much, so that both lengths can be compared.
    """

    model_name_or_path: str
    edited_answers: int
    corpora: dict[str, int]
    synthetic: dict[str, int]
    premise_tokens: int
    long_premise_share: float
    frozen_layers: int
    lora_rank: int
    learning_rate: float
    batch_tokens: int
    seed: int = 0


def training_features(recipe: CheckerRecipe, folder: Path, tokenizer: Any, embedder: Any) -> list[Features]:
    """Return the labelled claims of real answers, of those answers with an edit, and of the mixed cases."""
    random = Random(recipe.seed)
    grammar, answers = Grammar(read_plain(folder), random), read_corpus("ragtruth", folder)
    faithful = [case for case in answers if len(case.claims[0]) == 1]
    edited = [corrupted(case, grammar) for case in random.choices(faithful, k=recipe.edited_answers)]
    corpora = {name: read_corpus(name, folder) for name in recipe.corpora}
    mixed = training_cases(corpora, grammar, recipe.corpora | recipe.synthetic)

    @cache
    def index(source: Source) -> SourceIndex:
        return SourceIndex(source, partial(unit_vectors, embedder) if CheckerScorer.needs_vectors(source) else None)

    def features(cases: Iterable[Case], supported_share: float, courtesy_share: float) -> Iterator[Features]:
        def keeps(labels: frozenset[str]) -> bool:
            share = courtesy_share if labels == NO_CLAIM else supported_share if labels >= SUPPORTED else 1
            return random.random() < share

        for case in cases:
            tokens = recipe.premise_tokens * (2 if random.random() < recipe.long_premise_share else 1)
            yield from case_features(case, index(case.source), QueryEncoder(tokenizer, tokens), keeps)

    return [*features(answers, _FAITHFUL_SHARE, 0), *features(edited, 0, 0), *features(mixed, 1, _COURTESY_SHARE)]


def length_batches(features: Iterable[Features], recipe: CheckerRecipe) -> list[list[Features]]:
    """Return batches of about `batch_tokens` tokens, each of inputs of like length, in random order."""
    random, batches = Random(recipe.seed), [list[Features]()]
    for one in sorted(features, key=lambda one: (len(one.input_ids) // 16, random.random())):
        if (len(batches[-1]) + 1) * len(one.input_ids) > recipe.batch_tokens and batches[-1]:
            batches.append([])
        batches[-1].append(one)
    random.shuffle(batches)
    return batches


@torch.no_grad()
def untrained_checker(recipe: CheckerRecipe) -> Any:
    """Return the encoder with adapters, under a classifier that starts as a linear likeness of its NLI head."""
    set_seed(recipe.seed)
    labels = {"id2label": dict(enumerate(LABELS)), "label2id": {label: index for index, label in enumerate(LABELS)}}
    no_dropout = {"attention_probs_dropout_prob": 0.0, "hidden_dropout_prob": 0.0}
    model = AutoModelForTokenClassification.from_pretrained(
        recipe.model_name_or_path, **labels, **no_dropout, ignore_mismatched_sizes=True, dtype=torch.float32
    )
    model.config.premise_tokens = recipe.premise_tokens
    attend_nearby(model)
    nli = AutoModelForSequenceClassification.from_pretrained(recipe.model_name_or_path)
    rows = [nli.config.label2id[label] for label in ("entailment", "contradiction", "neutral")]
    # Between the NLI head's two layers is a GELU, whose slope is a half on average.
    model.classifier.weight.zero_()[:3] = nli.classifier.weight[rows] @ nli.pooler.dense.weight / 2
    model.classifier.bias.zero_()[3] = -1
    numbers = "|".join(map(str, range(recipe.frozen_layers, model.config.num_hidden_layers)))
    layers = rf".*\.layer\.({numbers})\..*\.(query_proj|key_proj|value_proj|dense)"
    config = LoraConfig(r=recipe.lora_rank, lora_alpha=_ALPHA, target_modules=layers, task_type="TOKEN_CLS")
    return get_peft_model(model, config)


def train_checker(adapted: Any, batches: Sequence[list[Features]], recipe: CheckerRecipe) -> PreTrainedModel:
    """Train for one pass over the batches, and return the model with its adapters merged."""
    network = _SplitNetwork(adapted.get_base_model(), recipe.frozen_layers)
    trained = [parameter for parameter in adapted.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, recipe.learning_rate, betas=(0.9, 0.98), weight_decay=0.0)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARMUP_STEPS, (1 - step / len(batches)) / _DECAY_SHARE, 1)
    )
    losses = []
    for step, (batch, logits) in enumerate(zip(batches, network(batches), strict=True), 1):
        log_probabilities = logits.log_softmax(-1)
        loss = _loss(log_probabilities, [{0: one.labels} for one in batch])
        loss = loss + _WORD_WEIGHT * _loss(log_probabilities, [one.words for one in batch])
        loss.backward()
        nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % _LOGGING_STEPS == 0:
            logger.info("Step %d of %d: loss %.3f", step, len(batches), sum(losses[-_LOGGING_STEPS:]) / _LOGGING_STEPS)
    return adapted.merge_and_unload().eval()


class _SplitNetwork(nn.Module):
    """A checker whose frozen layers run on the fast path. The other layers and the classifier are the model's own."""

    def __init__(self, model: Any, frozen_layers: int) -> None:
        super().__init__()
        lower, self.upper = deepcopy(model.base_model), deepcopy(model.base_model.encoder)
        lower.encoder.layer, self.upper.layer = (
            lower.encoder.layer[:frozen_layers],
            model.base_model.encoder.layer[frozen_layers:],
        )
        self.lower, self.classifier = OnnxEncoder(lower), model.classifier

    def forward(self, batches: Sequence[Sequence[Features]]) -> Iterator[Tensor]:
        """Yield each batch's logits. While the caller learns from them, a thread runs the next one's frozen layers."""
        with ThreadPoolExecutor(1) as pool:
            ahead = pool.submit(self._frozen_states, batches[0])
            for following in [*batches[1:], None]:
                states, mask = ahead.result()
                if following:
                    ahead = pool.submit(self._frozen_states, following)
                yield self.classifier(self.upper(states, mask.long()).last_hidden_state)

    def _frozen_states(self, batch: Sequence[Features]) -> tuple[Tensor, Tensor]:
        ids = pad_sequence([torch.tensor(one.input_ids) for one in batch], batch_first=True, padding_value=-1)
        return self.lower(ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state, ids >= 0


def _loss(log_probabilities: Tensor, targets: Sequence[dict[int, list[bool]]]) -> Tensor:
    """Return the mean cross-entropy of the labelled tokens. A token with several right labels may have any of them."""
    if not (places := [(row, position) for row, labelled in enumerate(targets) for position in labelled]):
        return torch.zeros(())
    is_right = torch.tensor([mask for labelled in targets for mask in labelled.values()])
    return -log_probabilities[torch.tensor(places).unbind(1)].masked_fill(~is_right, -torch.inf).logsumexp(-1).mean()
