"""The questions that readers are measured on, and how two readers' answers to them are compared."""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.stats import binomtest, permutation_test

from frame_parsing import FrameParser
from frame_parsing.records import SENTENCE_LAYERS
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow
from framesem.training.common.annotations import annotator
from framesem.training.common.disk_cache import DiskCache
from maintenance.synthetic_questions.question_sets import question_rows

MODEL_LABELLED = Path(__file__).parents[1] / "model_labelled"
UNTRAINED, BUNDLED = "google/flan-t5-base", "ssmrc-mctest"
_OF_RACE_AND_DREAM = 600


def data_flags(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    for name in ("mctest", "race", "dream"):
        flags.add_argument(name, type=Path)
    flags.add_argument("--model", default=BUNDLED)
    return flags


def mctest(folder: Path, split: str, sizes: tuple[int, ...] = (160, 500)) -> list[QuestionRow]:
    return [row for size in sizes for row in read_questions(folder / f"mc{size}.{split}.tsv")]


def first_questions(file: Path) -> list[QuestionRow]:
    return list(islice(read_questions(file), _OF_RACE_AND_DREAM))


def role_swaps(rows: list[QuestionRow]) -> list[QuestionRow]:
    """Questions made from these rows' passages, with verbs that training has left out."""
    passages = list(dict.fromkeys(row.passage for row in rows))
    annotate = annotator(passages, FrameParser.from_pretrained(), DiskCache(), layers=SENTENCE_LAYERS)
    return list(question_rows(map(annotate, passages), held_out=True))


def model_labelled(half: str) -> list[QuestionRow]:
    return [row for row in read_questions(MODEL_LABELLED / "reading.jsonl") if row.row["half"] == half]


def labels_of(rows: list[QuestionRow]) -> np.ndarray:
    return np.array([row.label for row in rows])


def with_interval(right: np.ndarray) -> str:
    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(0.95, "wilson")
    return f"{100 * right.mean():.1f} ({100 * low:.1f}–{100 * high:.1f})"


def paired_p(rows: list[QuestionRow], ours: np.ndarray, theirs: np.ndarray) -> str:
    """Questions on one passage are not independent, so a permutation swaps the readers for a whole passage."""
    _, passages = np.unique([row.passage for row in rows], return_inverse=True)
    gains = np.bincount(passages, ours.astype(float) - theirs)
    p = permutation_test([gains], np.sum, permutation_type="samples", rng=0).pvalue
    return f"{p:.2f}" if p >= 0.01 else "< 0.01"
