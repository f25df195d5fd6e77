"""Texts as vectors, and the pairs that are near enough to be worth judging."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer
    from torch import Tensor

# The parser's encoder too, so it is no further download.
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L12-v2"
# Chosen on the dev tickets, where two customers who ask the same often have a cosine of only 0.5.
NEIGHBOURS, MIN_SIMILARITY = 10, 0.4
# A model is known by what it makes of this. Its name would miss new weights, and mind a moved folder.
_PROBE = "Could you tell me why order 4711 hasn't arrived? I paid for it on Monday."

Pair = tuple[int, int]


def load_embedder(name: str, device: Any, fast: bool = False) -> "SentenceTransformer":
    from sentence_transformers import SentenceTransformer

    from framesem.models.onnx_encoder import check_fast
    from modeling_frames.hub_files import cached_first, for_auto_model, quiet_loading

    if fast:
        check_fast(device, "auto")
        device = "cpu"
    hub_options = cached_first(name, {}, "1_Pooling/config.json")
    with quiet_loading(name):
        embedder = SentenceTransformer(
            name, device=device and str(device), model_kwargs=for_auto_model(hub_options), **hub_options
        )
    if fast:
        _make_fast(embedder)
    return embedder


def _make_fast(embedder: "SentenceTransformer") -> None:
    """A model of static word vectors has no encoder, and is faster as it is."""
    import torch

    from framesem.models.onnx_encoder import OnnxEncoder

    if (encoder := embedder.transformers_model) is not None:
        vars(embedder)["exact_probe"] = probe_vector(embedder)
        embedder[0].model = fast = OnnxEncoder(encoder.float())
        # A fingerprint reads the weights, most of which have left torch.
        embedder.register_buffer("graph_key", torch.tensor(list(fast.key.encode())))


def probe_vector(embedder: "SentenceTransformer") -> bytes:
    """The same on the fast path, so that one index serves both."""
    return vars(embedder).get("exact_probe") or embed(embedder, [_PROBE])[0]


def embed(embedder: "SentenceTransformer", texts: Sequence[str]) -> list[bytes]:
    """Unit vectors, in the form that an index stores."""
    from processors.tokenizing import encodable

    options: dict[str, Any] = {"normalize_embeddings": True, "show_progress_bar": len(texts) > 1000}
    vectors = embedder.encode(list(map(encodable, texts)), **options) if texts else []
    return [vector.astype("<f2").tobytes() for vector in vectors]


def as_matrix(vectors: Iterable[bytes]) -> "Tensor":
    import numpy as np
    import torch

    return torch.from_numpy(np.stack([np.frombuffer(vector, "<f2") for vector in vectors], dtype=np.float32))


def candidates(
    vectors: "Tensor", new: range, among: int, *, neighbours: int, min_similarity: float, device: Any = "cpu"
) -> list[Pair]:
    """Each `new` text with its nearest of the first `among`. The later text of a pair comes first."""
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
