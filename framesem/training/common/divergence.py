"""Stopping a run at the first loss that is not finite, before that loss can spoil the weights or a checkpoint."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import Trainer, TrainerCallback

from modeling_frames.errors import InputError


class StopOnBadLoss(TrainerCallback):
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self._total = torch.zeros((), device=trainer.args.device)

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self._hook = self._trainer.model.register_forward_hook(self._add_loss)

    def on_train_end(self, *_: Any, **__: Any) -> None:
        self._hook.remove()

    def on_pre_optimizer_step(self, args: Any, state: Any, *_: Any, **__: Any) -> None:
        # Every rank has to stop, whichever had the batch.
        loss = self._trainer.accelerator.reduce(self._total, "sum").item()
        self._total = torch.zeros_like(self._total)
        if not torch.tensor(loss).isfinite():
            self._hook.remove()
            raise InputError(f"The loss is {loss} at step {state.global_step + 1}. {self._cause()}")

    def _add_loss(self, module: nn.Module, _: Any, output: Any) -> None:
        if module.training:
            # With label smoothing, Trainer makes the loss itself, and the logits come first.
            loss: Tensor = next(iter(output.values() if isinstance(output, dict) else output))
            self._total += loss.detach().float().mean().to(self._total.device)

    def _cause(self) -> str:
        trainer = self._trainer
        is_first_step = trainer.state.global_step == 0
        damaged = next((name for name, w in trainer.model.state_dict().items() if not w.isfinite().all()), None)
        if damaged and is_first_step:
            return f"The weight {damaged} was not finite before training, so the starting model is damaged."
        if trainer.accelerator.mixed_precision == "fp16" and not damaged:
            return "The weights are finite, so a number probably outgrew fp16. Use bf16, or full precision."
        if is_first_step:
            return "The weights are finite and untrained, so look for a huge score among the labels."
        where = f"The weight {damaged} is no longer finite" if damaged else "Training has diverged"
        return f"{where}. Lower the learning rate, which is {trainer.args.learning_rate:g}."
