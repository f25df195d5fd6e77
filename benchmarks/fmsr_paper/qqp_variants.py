"""What the FMSR experiments compare, and at which size."""

from typing import NamedTuple

from benchmarks.fmsr_paper.qqp_run import Variant


class Preset(NamedTuple):
    epochs: int
    frozen_layers: int
    train_rows: int | None
    validation_rows: int | None
    paws_step: int
    learning_rates: tuple[float, ...]
    definitions: str | None
    ablation_seeds: int


PRESETS = {
    "small": Preset(1, 4, 10_000, 3000, 4, (1e-4, 3e-4, 1e-3), "bundled", 3),
    "full": Preset(3, 0, None, None, 1, (2e-5, 5e-5), None, 5),
}
MAIN_SEEDS = 5

_BARE, _GROUNDED = {"max_structures": 0}, {"grounded": True, "max_structures": 5}

MAIN = {
    "bare": Variant("The bare encoder", "bare", _BARE),
    "paper": Variant("The paper's FMSR", "paper"),
    "grounded": Variant("Grounded", "grounded", _GROUNDED),
    "shuffled-labels": Variant("Control: grounded, shuffled labels", "grounded", _GROUNDED, "shuffled labels"),
    "random-spans": Variant("Control: grounded, random spans", "grounded", _GROUNDED, "random spans"),
    "gbdt": Variant("Frame-GBDT", "gbdt"),
}
ABLATIONS = {
    **{f"structures-{n}": Variant(f"{n} structures", "paper", {"max_structures": n}) for n in (1, 2, 4, 5)},
    "no-co-attention": Variant("-CoAttention", "paper", {"use_co_attention": False}),
    "no-self-attention": Variant("-SelfAttention", "paper", {"use_self_attention": False}),
    "no-attention": Variant("-Attention", "paper", {"use_co_attention": False, "use_self_attention": False}),
    "no-frames": Variant("-Frame", "paper", {"use_frames": False}),
    "no-elements": Variant("-Frame elements", "paper", {"use_elements": False}),
    "no-definitions": Variant("-Definition embedding", "paper", {"use_definitions": False}),
    "paper-shuffled": Variant("Control: shuffled labels", "paper", control="shuffled labels"),
}
