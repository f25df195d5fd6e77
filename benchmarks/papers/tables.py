"""The papers' tables: which models each compares, how they were trained, and the accuracies that the paper reports."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Task(NamedTuple):
    """A data set and the paper's settings for it. Neither paper gives its number of epochs."""

    name: str
    test_sets: tuple[str, ...]
    batch_size: int
    max_length: int
    epochs: int = 3
    learning_rate: float = 5e-5


class Table(NamedTuple):
    """`rows` maps each variant to the paper's accuracy on each test set. The first is what the others are held to."""

    task: Task
    encoder: str
    rows: Mapping[str, tuple[float, ...]]


QQP = Task("qqp", ("test",), batch_size=64, max_length=128)
SNLI = Task("snli", ("test",), batch_size=64, max_length=128)
MCTEST = Task("mctest", ("mc160", "mc500"), batch_size=8, max_length=512)
BASE, LARGE = "google-bert/bert-base-uncased", "google-bert/bert-large-uncased"

# The config fields of each variant. Frame-GBDT is no neural network, and has none.
FMSR_VARIANTS: dict[str, dict[str, Any]] = {
    "bert": {"max_structures": 0},
    "fmsr": {},
    "no-co-attention": {"use_co_attention": False},
    "no-self-attention": {"use_self_attention": False},
    "no-attention": {"use_co_attention": False, "use_self_attention": False},
    "no-frames": {"use_frames": False},
    "no-elements": {"use_elements": False},
    "no-definitions": {"use_definitions": False},
    **{f"structures-{count}": {"max_structures": count} for count in (1, 2, 4, 5)},
}
SSMRC_VARIANTS: dict[str, dict[str, Any]] = {
    "bert": {"use_syntax": False, "use_frames": False},
    "ssmrc": {},
    "siamese": {"fusion": "siamese"},
    "mixed": {"fusion": "mixed"},
    "no-syntax": {"use_syntax": False},
    "no-frames": {"use_frames": False},
}

_BERT, _SSMRC = {"bert": (82.5, 80.9)}, {"ssmrc": (87.2, 86.7)}
_FMSR = {"fmsr": (91.59,)}
TABLES = {
    "fmsr-table-2": Table(QQP, LARGE, {"bert": (89.3,)} | _FMSR),
    "fmsr-table-3": Table(SNLI, LARGE, {"bert": (91.1,), "fmsr": (91.65,)}),
    "fmsr-table-4": Table(
        QQP, LARGE, _FMSR | {"no-co-attention": (90.81,), "no-self-attention": (91.17,), "no-attention": (90.03,)}
    ),
    "fmsr-table-5": Table(
        QQP, LARGE, _FMSR | {"no-frames": (90.72,), "no-elements": (91.05,), "no-definitions": (89.98,)}
    ),
    "fmsr-table-6": Table(QQP, BASE, {"bert": (88.70,), "fmsr": (90.10,)}),
    "fmsr-table-7": Table(QQP, LARGE, {"bert": (89.15,), "frame-gbdt": (88.29,)} | _FMSR),
    "fmsr-figure-5": Table(
        QQP, LARGE, dict.fromkeys(["bert", "structures-1", "structures-2", "fmsr", "structures-4", "structures-5"], ())
    ),
    "ssmrc-table-1": Table(MCTEST, BASE, _BERT | _SSMRC),
    "ssmrc-table-2": Table(MCTEST, BASE, _BERT | {"siamese": (86.2, 84.5), "mixed": (86.6, 85.0)} | _SSMRC),
    "ssmrc-table-3": Table(MCTEST, BASE, _SSMRC | {"no-syntax": (86.1, 84.2), "no-frames": (85.4, 83.0)} | _BERT),
}
