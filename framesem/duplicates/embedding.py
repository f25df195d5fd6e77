"""Embed texts, and find the pairs that are near enough to be worth scoring."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tqdm.auto import tqdm

from framesem.runtime import Runtime

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer
    from torch import Tensor

# The parser's encoder too, at the same commit, so it is no further download.
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L12-v2"
EMBEDDING_REVISION = "a50ef00143b4d5391434df20ae11632588ac25be"
# Chosen on the dev tickets, where two customers who ask the same often have a cosine of only 0.5.
NEIGHBOURS, MIN_SIMILARITY = 10, 0.4
# An index recognises its model by the vector of this text. The name would miss new weights, and refuse a moved folder.
_PROBE = "Could you tell me why order 4711 hasn't arrived? I paid for it on Monday."
# The default model reads 128 tokens, which hold this many words.
_CHUNK_WORDS, _MOST_CHUNKS = 80, 32
_TEXTS_AT_ONCE = 4096

# Two texts, by their places in a list.
PlacePair = tuple[int, int]


def load_embedder(name: str = EMBEDDING_MODEL, runtime: Runtime | None = None) -> "SentenceTransformer":
    """Load a sentence-transformers model, on the `runtime`'s device and with its precision and batch size."""
    from sentence_transformers import SentenceTransformer

    from modeling_frames.hub_files import cached_first, for_auto_model, quiet_loading

    runtime = runtime or Runtime()
    hub_options = cached_first(name, pinned_revision(name), "1_Pooling/config.json")
    with quiet_loading(name):
        embedder = SentenceTransformer(name, device="cpu", model_kwargs=for_auto_model(hub_options), **hub_options)
    # Taken before the precision changes, so that one index serves every runtime.
    vars(embedder)["exact_probe"] = probe_vector(embedder)
    if runtime.fast:
        _make_fast(embedder)
    if runtime.batch_size:
        vars(embedder)["encode"] = partial(embedder.encode, batch_size=runtime.batch_size)
    return embedder.to(runtime.torch_device, None if (dtype := runtime.torch_dtype) == "auto" else dtype)


def pinned_revision(name: str) -> dict[str, str]:
    """Return the Hub options that hold the default model to its commit. Any other model follows its main branch."""
    return {"revision": EMBEDDING_REVISION} if name == EMBEDDING_MODEL else {}


def _make_fast(embedder: "SentenceTransformer") -> None:
    """Run the encoder in 8 bits. A model of static word vectors has none, and is faster as it is."""
    import torch

    from framesem.models.onnx_encoder import OnnxEncoder

    if (encoder := embedder.transformers_model) is not None:
        embedder[0].model = fast = OnnxEncoder(encoder.float())
        # A fingerprint reads the weights, most of which have left torch.
        embedder.register_buffer("graph_key", torch.tensor(list(fast.key.encode())))


def probe_vector(embedder: "SentenceTransformer") -> bytes:
    """Return the vector by which an index recognises this model."""
    return vars(embedder).get("exact_probe") or embed(embedder, [_PROBE])[0]


def embed(embedder: "SentenceTransformer", texts: Sequence[str]) -> list[bytes]:
    """Return each text's unit vector, in half precision, as an index stores it.

    A long text's is the mean of its chunks'. The model would read only the opening, which may be a template.
    """
    import numpy as np

    from processors.tokenizing import encodable

    if not texts:
        return []
    chunks = [_chunks(encodable(text)) for text in texts]
    options: dict[str, Any] = {"normalize_embeddings": True, "show_progress_bar": False}
    vectors = iter(embedder.encode([chunk for own in chunks for chunk in own], **options).astype(np.float32))
    sums = (np.sum([next(vectors) for _ in own], axis=0) for own in chunks)
    return [(total / max(float(np.linalg.norm(total)), 1e-9)).astype("<f2").tobytes() for total in sums]


def _chunks(text: str) -> list[str]:
    """Cut a text into chunks of equal length. Of very many, keep some from all through it, with the first and last."""
    if (count := math.ceil(len(words := text.split()) / _CHUNK_WORDS)) <= 1:
        return [text]
    kept = min(count, _MOST_CHUNKS)
    places = (step * (count - 1) // (kept - 1) for step in range(kept))
    return [" ".join(words[place * len(words) // count : (place + 1) * len(words) // count]) for place in places]


class Embeddings:
    """The vectors of one run's texts, each computed once."""

    def __init__(self, embedder: "SentenceTransformer", known: dict[str, bytes]) -> None:
        self._embedder, self.vectors = embedder, known

    def matrix(self, texts: Sequence[str]) -> "Tensor":
        """Return a row for each text."""
        new = [text for text in dict.fromkeys(texts) if text not in self.vectors]
        for batch in in_batches(new, _TEXTS_AT_ONCE, unit=" texts"):
            self.vectors.update(zip(batch, embed(self._embedder, batch), strict=True))
        return as_matrix(map(self.vectors.__getitem__, texts))

    def cosine(self, first: str, second: str) -> float:
        return float(self.matrix([first, second]).prod(0).sum())


def in_batches(items: list[Any], size: int, *, unit: str) -> Iterator[list[Any]]:
    """Yield the items in batches, with a progress bar if there are several."""
    with tqdm(total=len(items), unit=unit, delay=2, disable=len(items) <= size or None) as progress:
        for start in range(0, len(items), size):
            yield (batch := items[start : start + size])
            progress.update(len(batch))


def as_matrix(vectors: Iterable[bytes]) -> "Tensor":
    """Stack stored vectors, in single precision."""
    import numpy as np
    import torch

    return torch.from_numpy(np.stack([np.frombuffer(vector, "<f2") for vector in vectors], dtype=np.float32))


def candidates(
    vectors: "Tensor", new: range, among: int, *, neighbours: int, min_similarity: float, device: Any = "cpu"
) -> list[PlacePair]:
    """Pair each `new` text with its nearest among the first `among`. The later text of a pair comes first."""
    from sentence_transformers.util import dot_score, semantic_search

    vectors = vectors.to(device)
    most = neighbours + (new.start < among)  # Then a text also finds itself.
    found = semantic_search(vectors[new.start : new.stop], vectors[:among], top_k=most, score_function=dot_score)
    near = (
        (one, int(hit["corpus_id"]))
        for one, hits in zip(new, found, strict=True)
        for hit in hits
        if hit["score"] >= min_similarity
    )
    return sorted({(max(pair), min(pair)) for pair in near if pair[0] != pair[1]})
