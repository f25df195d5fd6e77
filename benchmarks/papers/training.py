"""Train one variant with one seed on ready features, and score it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm.auto import tqdm
from transformers import get_linear_schedule_with_warmup, set_seed

from benchmarks.papers.data import Row, Splits
from benchmarks.papers.frame_gbdt import train_frame_gbdt
from benchmarks.papers.tables import FMSR_VARIANTS, MCTEST, SSMRC_VARIANTS, Task
from framesem import FMSRForSequenceClassification, FrameProcessor, SSMRCForMultipleChoice
from framesem.training.common.runs import best_threshold

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Rows are sorted by length within this many batches, to save padding.
_SORTED_BATCHES = 8


@dataclass(frozen=True)
class Experiment:
    """What the runs of a table share. `branch_rate` is the learning rate of the weights outside the encoder."""

    task: Task
    encoder: str
    definitions: str | None
    branch_rate: float
    processor: FrameProcessor
    splits: Splits

    def run(self, variant: str, seed: int) -> dict[str, Any]:
        started, train = perf_counter(), self.splits["train"]
        held_out = {name: rows for name, rows in self.splits.items() if name != "train"}
        labels = {name: np.array([row["label"] for row in rows]) for name, rows in held_out.items()}
        set_seed(seed)
        if variant == "frame-gbdt":
            tokenizer = self.processor.tokenizer
            predict = train_frame_gbdt(train, self.encoder, [tokenizer.cls_token_id, tokenizer.sep_token_id], seed)
            scores = score({name: predict(rows) for name, rows in held_out.items()}, labels)
        else:
            model = self._new_model(variant).to(DEVICE)
            trained = self._train(model, seed)
            outputs = {name: self._predict(model, rows) for name, rows in held_out.items()}
            logits, from_branch = ({name: both[part] for name, both in outputs.items()} for part in (0, 1))
            scores = score(logits, labels, from_branch) | trained
        device = torch.cuda.get_device_name() if DEVICE.type == "cuda" else "CPU"
        return scores | {"train_rows": len(train), "seconds": round(perf_counter() - started), "device": device}

    def _new_model(self, variant: str) -> Any:
        if self.task.name == MCTEST.name:
            model_class, fields = SSMRCForMultipleChoice, SSMRC_VARIANTS[variant]
        else:
            labels = {"num_labels": 1 + max(row["label"] for row in self.splits["train"])}
            model_class, fields = FMSRForSequenceClassification, FMSR_VARIANTS[variant] | labels
        return model_class.from_backbone(self.encoder, definition_encoder=self.definitions, **fields)

    def _train(self, model: Any, seed: int) -> dict[str, float]:
        """Train with Adam and a linear schedule. Return the last losses, and how far the branch's weights moved."""
        encoder: list[torch.Tensor] = []
        branch: list[torch.Tensor] = []
        for name, weight in model.base_model.named_parameters():
            if weight.requires_grad:
                (branch if "_branch." in name else encoder).append(weight)
        before = [weight.detach().clone() for weight in branch]
        groups: list[dict[str, Any]] = [
            {"params": encoder},
            {"params": [*branch, *model.classifier.parameters()], "lr": self.branch_rate},
        ]
        optimizer = torch.optim.Adam(groups, self.task.learning_rate, fused=True)
        # Every variant with this seed gets the same batches.
        chance, rows = np.random.default_rng(seed), self.splits["train"]
        batches = [batch for _ in range(self.task.epochs) for batch in _shuffled(rows, self.task.batch_size, chance)]
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
        model.train()
        losses = []
        for batch in tqdm(batches, desc="Training", disable=None):
            loss = self._forward(model, batch).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_([*encoder, *groups[1]["params"]], 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(loss.detach())
        trained = {"steps": len(batches), "last_loss": torch.stack(losses[-50:]).mean().item()}
        if branch:
            start, end = (torch.cat([weight.detach().flatten() for weight in which]) for which in (before, branch))
            trained["branch_weight_change"] = ((end - start).norm() / start.norm()).item()
        return trained

    @torch.no_grad()
    def _predict(self, model: Any, rows: list[Row]) -> tuple[np.ndarray, np.ndarray]:
        """Return the logits, and the part of them that the output layer takes from the branch."""
        width, from_branch = model.config.encoder_config.hidden_size, []

        def keep_branch(layer: Any, inputs: tuple[Tensor]) -> None:
            from_branch.append((inputs[0][..., width:] @ layer.weight[:, width:].T).flatten(1))

        order, size = np.argsort(list(map(_length, rows))), 4 * self.task.batch_size
        batches = ([rows[at] for at in order[start : start + size]] for start in range(0, len(rows), size))
        with model.eval().classifier.register_forward_pre_hook(keep_branch):
            logits = [self._forward(model, batch).logits for batch in batches]
        first, second = (torch.cat(parts).float().cpu().numpy()[order.argsort()] for parts in (logits, from_branch))
        return first, second

    def _forward(self, model: Any, rows: list[Row]) -> Any:
        batch = {name: tensor.to(DEVICE, non_blocking=True) for name, tensor in self.processor.collate(rows).items()}
        del batch["truncated"]
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            return model(**batch)


def score(
    logits: Mapping[str, np.ndarray],
    labels: Mapping[str, np.ndarray],
    from_branch: Mapping[str, np.ndarray] | None = None,
) -> dict[str, float]:
    """Return the accuracy on each set and on all test sets together, and what the branch does to the test logits.

    The branch's mean output is a mere bias, so only what varies from row to row counts as its effect. A shift is
    the most that it changes the gap between two of a row's logits, and the spread is the widest such gap.
    """
    tests = [name for name in labels if name != "validation"]

    def on_tests(arrays: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.concatenate([arrays[name] for name in tests])

    bias = np.zeros(logits["validation"].shape[1])
    if len(bias) == 2:
        # The training rows may have another share of duplicates than the held-out ones.
        bias[1] = -best_threshold(logits["validation"], labels["validation"])
    answers = {name: (logits[name] + bias).argmax(1) for name in labels}
    scores = {name: (answers[name] == labels[name]).mean() for name in labels}
    scores["test"] = (on_tests(answers) == on_tests(labels)).mean()
    if from_branch is not None and (shifts := on_tests(from_branch)).any():
        shifts = shifts - shifts.mean(0)
        without = (on_tests(logits) + bias - shifts).argmax(1)
        scores |= {
            "logit_spread": np.ptp(on_tests(logits), axis=1).mean(),
            "logit_shift": np.ptp(shifts, axis=1).mean(),
            "answers_changed": (without != on_tests(answers)).mean(),
            "test_without_branch": (without == on_tests(labels)).mean(),
        }
    return {name: round(float(value), 5) for name, value in scores.items()}


def _shuffled(rows: list[Row], size: int, chance: np.random.Generator) -> Iterator[list[Row]]:
    """Yield one epoch's batches."""
    order, span = chance.permutation(len(rows)), size * _SORTED_BATCHES
    for start in range(0, len(rows), span):
        part = sorted((rows[at] for at in order[start : start + span]), key=_length)
        yield from (part[at : at + size] for at in chance.permutation(range(0, len(part), size)))


def _length(row: Row) -> int:
    tokens = row["input_ids"]
    return len(tokens[0] if "choice_mask" in row else tokens)
