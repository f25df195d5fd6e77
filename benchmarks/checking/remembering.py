"""The benchmarks' rows share most of their sentences, so each is embedded once, and each pair is scored once."""

import json
from argparse import Namespace
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.auto import trange

from framesem import load_checker
from framesem.checking.judges import Judge, Question, Reading, by_length
from framesem.duplicates.embedding import EMBEDDING_MODEL, load_embedder
from framesem.models.stored_results import digest, stored_results
from framesem.runtime import Runtime
from modeling_frames.weight_updates import checksum

_STORED_AT_ONCE = 1024


def remembering_checker(model: str, flags: Namespace) -> Any:
    checker: Any = load_checker(model, batch_size=1024, fast=flags.fast)
    checker.embedder = RememberingEmbedder(load_embedder(EMBEDDING_MODEL, Runtime("cpu")))
    checker.judge = RememberingJudge(checker.judge, flags.readings)
    return checker


class RememberingEmbedder:
    def __init__(self, embedder: Any) -> None:
        self._embedder, self._vectors = embedder, dict[str, np.ndarray]()

    def encode(self, texts: Sequence[str], **options: Any) -> np.ndarray:
        new = sorted(set(texts) - self._vectors.keys())
        self._vectors.update(zip(new, self._embedder.encode(new, **options), strict=True))
        return np.array([self._vectors[text] for text in texts])


class RememberingJudge:
    """In the file, a reading is found by its texts and the model's weights."""

    def __init__(self, judge: Judge, file: Path | None) -> None:
        self._judge, self._file, self.differences = judge, file or Path(":memory:"), judge.differences
        self._weights = checksum(judge.matcher.model.state_dict())
        self._known: dict[Question, Reading] = {}

    def read(self, questions: Collection[Question]) -> dict[Question, Reading]:
        keys = {asked: digest(self._weights, asked) for asked in questions if asked not in self._known}
        with stored_results(self._file) as stored:
            new = by_length([asked for asked, key in keys.items() if key not in stored])
            for start in trange(0, len(new), _STORED_AT_ONCE):
                read = self._judge.read(new[start : start + _STORED_AT_ONCE])
                stored.add((keys[asked], json.dumps(read[asked], default=sorted).encode()) for asked in read)
            self._known |= {asked: Reading(*json.loads(stored[key])) for asked, key in keys.items()}
        return self._known
