"""One of the matchers on DeBERTa beside what a user would pick instead, on the same labelled pairs."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sentence_transformers import SentenceTransformer
from sklearn.tree import DecisionTreeClassifier

from benchmarks.matching.frozen_matchers import (
    by_length,
    encoded_rows,
    labels_of,
    probabilities,
    untrained_probabilities,
)
from benchmarks.matching.matcher_logits import logits_and_labels
from framesem.models.loading import load_model
from framesem.tables.examples import Example
from modeling_frames.label_names import labels_in

_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Answers(NamedTuple):
    """Labels and probabilities are in the order of the new model's classes."""

    labels: np.ndarray
    probabilities: list[np.ndarray]  # of the new model, the untrained DeBERTa and the old model, if there is one
    cosines: np.ndarray


class Rivals:
    def __init__(self, new: str, old: str | None, bf16: bool) -> None:
        self.columns = [Path(new).name, "Untrained DeBERTa", *([old] if old else []), "Cosine"]
        self._new, self._old, self._bf16 = load_model(new), load_model(old) if old else None, bf16
        if self._old:
            self._old[1].events = True  # It reads none, but so shares the annotations.
        self._embedder = SentenceTransformer(_EMBEDDING_MODEL)

    def answer(self, rows: list[Example]) -> Answers:
        model, processor = self._new
        encoded = encoded_rows(model, processor, rows, self._bf16)
        untrained = untrained_probabilities(encoded, labels_in(model.config.id2label))
        found = [probabilities(model, by_length(encoded, processor.collate)), untrained]
        if self._old:
            order = [self._old[0].config.label2id[label] for label in labels_in(model.config.id2label)]
            found.append(softmax(logits_and_labels(*self._old, rows, self._bf16)[0][0], axis=1)[:, order])
        sides = (self._embedder.encode(list(side)) for side in zip(*(row.texts for row in rows), strict=True))
        return Answers(labels_of(encoded), found, self._embedder.similarity_pairwise(*sides).numpy())


def best_guesses(cosines: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A cosine has no classes, so it gets the thresholds that suit these very rows. That flatters it."""
    tree = DecisionTreeClassifier(max_leaf_nodes=len(set(labels)))
    return tree.fit(cosines[:, None], labels).predict(cosines[:, None])


def parse_flags(description: str | None, model: str) -> argparse.Namespace:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument("data", type=Path, help="the folder that benchmarks/README.md describes")
    flags.add_argument("--half", choices=["dev", "report"], default="dev", help="choose on dev")
    flags.add_argument("--model", default=model)
    flags.add_argument("--bf16", action="store_true", help="for the parser and the encoders")
    return flags.parse_args()
