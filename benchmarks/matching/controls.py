"""What frames and events give: a matcher like fmsr-same, with each part in turn added or spoiled, over several seeds.

python -m benchmarks.matching.controls DATA_FOLDER runs/pairs/same-train.jsonl words.jsonl --half report
"""

import argparse
import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from transformers import get_linear_schedule_with_warmup, set_seed

from benchmarks.matching.false_structures import random_spans, shuffled_labels
from benchmarks.matching.frozen_matchers import (
    BACKBONE,
    Batch,
    Row,
    by_length,
    encoded_rows,
    inputs_of,
    labels_of,
    probabilities,
    untrained_probabilities,
)
from benchmarks.matching.pair_sets import duplicate_sets, probe
from benchmarks.measuring import print_table
from framesem import FMSRForSequenceClassification, FrameProcessor
from framesem.tables.examples import read_examples
from framesem.training.matching.models import narrow_labels
from processors.alignment.word_flags import EVENT_FLAGS, LEXICAL_FLAGS, SYNTAX_FLAGS, WORD_FLAGS

RECIPE: dict[str, Any] = {"learning_rate": 2e-3, "num_train_epochs": 3, "warmup_steps": 0.1, "weight_decay": 0.01}
LABELS = ["not_duplicate", "duplicate"]
_SIZES: dict[str, Any] = {"structure_size": 32}
_NO_FRAMES, _PAPER = {"max_structures": 0}, {"max_structures": 3}
_GROUNDED, _WORDS = _PAPER | {"grounded": True}, _NO_FRAMES | {"compare_events": True}
_NOT_SYNTHETIC = ("banking77", "clinc", "questions", "tickets")

Spoil = Callable[[list[Row], random.Random, list[int]], list[Row]]


class Variant(NamedTuple):
    title: str
    settings: dict[str, Any]
    findings: Sequence[str] = WORD_FLAGS
    spoil: Spoil | None = None
    has_word_pairs: bool = False


VARIANTS = [
    Variant("The bare encoder, with a new output layer", _NO_FRAMES),
    Variant("The paper's FMSR", _PAPER),
    Variant("Grounded", _GROUNDED),
    Variant("Grounded, shuffled labels", _GROUNDED, spoil=lambda rows, chance, _: shuffled_labels(rows, chance)),
    Variant("Grounded, random spans", _GROUNDED, spoil=random_spans),
    Variant("Words compared by their states alone", _WORDS, ()),
    Variant("... and by lemma, tag and neighbours", _WORDS, LEXICAL_FLAGS),
    Variant("... and by syntax", _WORDS, (*LEXICAL_FLAGS, *SYNTAX_FLAGS)),
    Variant("... and by events and frames", _WORDS, (*LEXICAL_FLAGS, *SYNTAX_FLAGS, *EVENT_FLAGS)),
    Variant("... and grounded", _WORDS | _GROUNDED),
    Variant("The same, on pairs made by swapping words", _WORDS | _GROUNDED, has_word_pairs=True),
]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("data", type=Path, help="the folder that benchmarks/README.md describes")
    flags.add_argument("pairs", type=Path, help="the training file of fmsr-same, which gather_pairs.py wrote")
    flags.add_argument("word_pairs", type=Path, help="what make_pairs.py wrote --without_parser")
    flags.add_argument("--half", choices=["dev", "report"], default="dev")
    flags.add_argument("--seeds", type=int, default=3)
    flags.add_argument("--rows", type=int, default=2000, help="synthetic pairs to train on, and as many others")
    flags.add_argument("--bf16", action="store_true", help="for the parser and the encoder")
    arguments = flags.parse_args()
    whole, processor = built(_WORDS | _GROUNDED), FrameProcessor.from_backbone(BACKBONE, symmetric=True, events=True)
    sets = duplicate_sets(arguments.data, arguments.half) | {"Probe": probe(arguments.half, *LABELS[::-1])}
    given = list(read_examples(arguments.pairs, pairs=True))
    sources = (
        [row for row in given if row.row["kind"] in _NOT_SYNTHETIC],
        [row for row in given if row.row["kind"] not in _NOT_SYNTHETIC],
        [row for row in read_examples(arguments.word_pairs, pairs=True) if row.row["split"] == "train"],
    )
    samples = (random.Random(0).sample(rows, arguments.rows) for rows in sources)
    others, synthetic, swapped, *tests = (
        encoded_rows(whole, processor, rows, arguments.bf16) for rows in (*samples, *sets.values())
    )
    splits, special = [others + synthetic, others + swapped, *tests], processor.tokenizer.all_special_ids

    @lru_cache(len(splits))
    def batches(split: int, spoil: Spoil | None) -> list[Batch]:
        return by_length(spoil(splits[split], random.Random(0), special) if spoil else splits[split], processor.collate)

    def scores(variant: Variant, seed: int) -> list[float]:
        set_seed(seed)
        model = built(variant.settings)
        train, *tested = (
            [with_findings(batch, variant.findings) for batch in batches(split, variant.spoil)]
            for split in (int(variant.has_word_pairs), *range(2, len(splits)))
        )
        fit(model, train, random.Random(seed))
        found = zip(map(labels_of, tests), (probabilities(model, one)[:, 1] for one in tested), strict=True)
        return [100 * roc_auc_score(*pair) for pair in found]

    untrained = (100 * roc_auc_score(labels_of(rows), untrained_probabilities(rows, LABELS)[:, 1]) for rows in tests)
    table: list[tuple[Any, ...]] = [("The untrained DeBERTa", *untrained)]
    for variant in VARIANTS:
        runs = np.array([scores(variant, seed) for seed in range(arguments.seeds)])
        table.append((variant.title, *(f"{set_.mean():.1f} ± {set_.std(ddof=1):.1f}" for set_ in runs.T)))
    print_table(["AUC", *sets], table)


def built(settings: dict[str, Any]) -> FMSRForSequenceClassification:
    options: dict[str, Any] = _SIZES | settings | {"both_orders": True, "definition_encoder": "bundled"}
    model = FMSRForSequenceClassification.from_backbone(BACKBONE, **options)
    narrow_labels(model, LABELS, "entailment")
    model.fmsr.encoder.requires_grad_(False)
    return model


def with_findings(batch: Batch, kept: Sequence[str]) -> Batch:
    words = batch["compared_words"].clone()
    words[..., 2] &= sum(1 << WORD_FLAGS.index(finding) for finding in kept)
    return batch | {"compared_words": words}


def fit(model: FMSRForSequenceClassification, batches: list[Batch], chance: random.Random) -> None:
    """Trainer's optimizer and schedule. It would pad each batch anew in every epoch of every run."""
    weights, epochs = [weight for weight in model.parameters() if weight.requires_grad], RECIPE["num_train_epochs"]
    optimizer = torch.optim.AdamW(weights, RECIPE["learning_rate"], weight_decay=RECIPE["weight_decay"], fused=True)
    steps = epochs * len(batches)
    schedule = get_linear_schedule_with_warmup(optimizer, RECIPE["warmup_steps"] * steps, steps)
    model.train()
    for _ in range(epochs):
        for batch in chance.sample(batches, len(batches)):
            model(**inputs_of(batch)).loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()


if __name__ == "__main__":
    main()
