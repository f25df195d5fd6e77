"""One run of the FMSR experiments: train on ready features, choose the threshold on dev, and score."""

import random
from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, PrinterCallback, Trainer, TrainingArguments, set_seed

from benchmarks.fmsr_paper.frame_gbdt import train_frame_gbdt
from benchmarks.fmsr_paper.lower_layers import UpperLayers, with_states
from benchmarks.fmsr_paper.qqp_features import Row, random_spans, read_features, shuffled_labels
from benchmarks.runs import Scores
from framesem import FMSRForSequenceClassification
from framesem.training.common.runs import best_threshold
from processors.padding import pad_nested

_BATCH, _PREDICTED_AT_ONCE = 64, 64


@dataclass(frozen=True)
class Variant:
    """`family` names the variant whose best learning rate this one takes. `config` has fields of `FMSRConfig`."""

    title: str
    family: str
    config: Mapping[str, Any] = field(default_factory=dict)
    control: str | None = None


@dataclass(frozen=True)
class Run:
    """It is `scored_on` these sets, besides dev. One that only serves to choose a setting has none."""

    variant: Variant
    learning_rate: float
    seed: int
    scored_on: tuple[str, ...] = ("test", "paws")


def train_and_score(run: Run, arguments: Namespace) -> Scores:
    set_seed(run.seed)
    tokenizer = AutoTokenizer.from_pretrained(arguments.model_name_or_path)
    special_ids = [token for token in tokenizer.all_special_ids if token != tokenizer.unk_token_id]

    def features(name: str) -> list[Row]:
        rows, chance = read_features(arguments.features, name), random.Random(run.seed)
        if frozen := arguments.frozen_layers:
            rows = with_states(arguments.features, name, arguments.model_name_or_path, frozen, arguments.bf16)
        if run.variant.control == "random spans":
            return random_spans(rows, chance, special_ids)
        return shuffled_labels(rows, chance) if run.variant.control == "shuffled labels" else rows

    rows = features("train")
    if run.variant.family == "gbdt":
        predict = train_frame_gbdt(rows, arguments.model_name_or_path, special_ids, run.seed)
    else:
        predict = _train_fmsr(rows, run, arguments, partial(_collate, pad_id=tokenizer.pad_token_id))
    sets = {name: features(name) for name in ("validation", *run.scored_on)}
    labels = {name: np.array([row["label"] for row in rows]) for name, rows in sets.items()}
    scores = score({name: predict(rows) for name, rows in sets.items()}, labels)
    return scores | {"learning_rate": run.learning_rate, "train_rows": len(rows)}


def score(logits: Mapping[str, np.ndarray], labels: Mapping[str, np.ndarray]) -> Scores:
    threshold = best_threshold(logits["validation"], labels["validation"])
    margins = {name: both[:, 1] - both[:, 0] for name, both in logits.items()}
    right = {name: (margins[name] > threshold) == labels[name] for name in logits}
    scores: Scores = {name: right[name].mean() for name in ("validation", "test") if name in right}
    if "paws" in right:
        halves = zip(*(np.array_split(column["paws"], 2) for column in (labels, margins)), strict=True)
        scores |= {f"paws_{half}": roc_auc_score(*pair) for half, pair in zip(("first", "second"), halves, strict=True)}
    return {name: round(float(value), 5) for name, value in scores.items()}


def _train_fmsr(rows: list[Row], run: Run, arguments: Namespace, collate: Any) -> Callable[[list[Row]], np.ndarray]:
    model: Any = FMSRForSequenceClassification.from_backbone(
        arguments.model_name_or_path, definition_encoder=arguments.definitions, num_labels=2, **run.variant.config
    )
    if arguments.frozen_layers:
        model = UpperLayers(model, arguments.frozen_layers)
    with TemporaryDirectory() as folder:
        settings = TrainingArguments(
            folder,
            learning_rate=run.learning_rate,
            num_train_epochs=arguments.epochs,
            per_device_train_batch_size=_BATCH,
            warmup_steps=0.1,
            weight_decay=0.01,
            train_sampling_strategy="group_by_length",
            bf16=arguments.bf16,
            use_cpu=not torch.cuda.is_available(),
            seed=run.seed,
            save_strategy="no",
            logging_nan_inf_filter=False,
            remove_unused_columns=False,
            disable_tqdm=True,
        )
        trainer = Trainer(model, settings, collate, rows)
        trainer.remove_callback(PrinterCallback)
        trainer.train()

    @torch.inference_mode()
    def predict(rows: list[Row]) -> np.ndarray:
        logits = torch.empty(len(rows), 2)
        for places in torch.tensor([len(row["input_ids"]) for row in rows]).argsort().split(_PREDICTED_AT_ONCE):
            batch = {name: part.to(settings.device) for name, part in collate([rows[at] for at in places]).items()}
            logits[places] = model.eval()(**batch).logits.float().cpu()
        return logits.numpy()

    return predict


def _collate(rows: list[Row], pad_id: int) -> dict[str, torch.Tensor]:
    """As `FrameProcessor.collate`, which would load a parser that ready features do not need."""

    def padded(name: str) -> torch.Tensor:
        column = [row[name] for row in rows]
        if name == "states":
            return pad_sequence(column, batch_first=True)
        return torch.from_numpy(pad_nested(column, pad_id * (name == "input_ids")))

    return {name.replace("label", "labels"): padded(name) for name in rows[0]}
