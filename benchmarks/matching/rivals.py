"""One of the matchers on DeBERTa beside that encoder untrained, on the same labelled pairs."""

import argparse
from copy import deepcopy
from pathlib import Path

import numpy as np

from benchmarks.matching.frozen_matchers import (
    BACKBONE,
    by_length,
    encoded_rows,
    labels_of,
    probabilities,
    untrained_probabilities,
)
from framesem.models.loading import load_model
from framesem.tables.examples import Example
from modeling_fmsr.starting_fmsr import base_weights
from modeling_frames.label_names import labels_in


class Rivals:
    def __init__(self, name: str, bf16: bool) -> None:
        self.columns = [Path(name).name, "Untrained DeBERTa"]
        (self._model, self._processor), self._bf16 = load_model(name), bf16
        self._untrained = deepcopy(self._model)
        self._untrained.load_state_dict(base_weights(BACKBONE, {}), strict=False)

    def answer(self, rows: list[Example]) -> tuple[np.ndarray, list[np.ndarray]]:
        """Return the labels, and each column's probabilities, in the order of the matcher's classes."""
        # If the matcher's encoder was frozen, the second reading comes from the cache.
        encoded, bare = (encoded_rows(one, self._processor, rows, self._bf16) for one in (self._model, self._untrained))
        untrained = untrained_probabilities(bare, labels_in(self._model.config.id2label))
        return labels_of(encoded), [probabilities(self._model, by_length(encoded, self._processor.collate)), untrained]


def parse_flags(description: str | None, model: str) -> argparse.Namespace:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument("data", type=Path, help="the folder that benchmarks/README.md describes")
    flags.add_argument("--half", choices=["dev", "report"], default="dev", help="choose on dev")
    flags.add_argument("--model", default=model)
    flags.add_argument("--bf16", action="store_true", help="for the parser and the encoders")
    return flags.parse_args()
