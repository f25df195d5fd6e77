"""The paper's Frame-GBDT baseline, as far as it is described there.

The paper says only that word vectors and frame vectors, uniform in [-1, 1], are combined into a degree of matching.
Here a text is the mean of each, and boosted trees read how two texts differ. The original's BLSTM is left out.
"""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from transformers import AutoModel

from benchmarks.matching.false_structures import Row, token_ranges
from frame_parsing.lexicon.definitions import reduce_width
from frame_parsing.lexicon.lexicon import Lexicon

_WIDTH = 50


def train_frame_gbdt(
    rows: list[Row], encoder: str, special_ids: list[int], seed: int
) -> Callable[[list[Row]], np.ndarray]:
    embeddings = AutoModel.from_pretrained(encoder).get_input_embeddings().weight.detach().float()
    used = sorted({token for row in rows for token in row["input_ids"]})
    words = np.zeros((len(embeddings), _WIDTH))
    words[used] = reduce_width(embeddings[used], _WIDTH).numpy()
    frames = np.random.default_rng(seed).uniform(-1, 1, (1 + len(Lexicon.load().frames), _WIDTH))

    def features(row: Row) -> np.ndarray:
        tokens = [row["input_ids"][text.start : text.stop] for text in token_ranges(row["input_ids"], special_ids)]
        evoked = [[ids[0] for ids in side] for side in row["structures"]]
        return np.concatenate([_compared(words, *tokens), _compared(frames, *evoked)])

    trees = HistGradientBoostingClassifier(max_iter=300, random_state=seed)
    trees.fit(np.stack(list(map(features, rows))), [row["label"] for row in rows])
    return lambda rows: np.log(trees.predict_proba(np.stack(list(map(features, rows)))))


def _compared(vectors: np.ndarray, first: list[int], second: list[int]) -> np.ndarray:
    one, other = (vectors[ids or [0]].mean(0) for ids in (first, second))
    cosine = one @ other / max(np.linalg.norm(one) * np.linalg.norm(other), 1e-9)
    overlap = len({*first} & {*second}) / max(len({*first, *second}), 1)
    return np.concatenate([abs(one - other), one * other, [cosine, overlap, *sorted(map(len, (first, second)))]])
