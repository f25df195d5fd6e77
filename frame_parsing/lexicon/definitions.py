"""The vectors of FrameNet's definitions, in the order of the lexicon's labels."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor
from tqdm.auto import tqdm
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase

from frame_parsing.lexicon.lexicon import BUNDLED, Lexicon
from modeling_frames.backbones import longest_input
from modeling_frames.digests import check_digest
from modeling_frames.hub_files import cached_first, for_auto_model, load_tokenizer, quiet_loading
from modeling_frames.tensor_cache import read_cached, write_cached
from modeling_frames.weight_updates import checksum

DEFINITIONS_NAME = "definitions.safetensors"
# The affine map from this encoder's vectors to the bundled table's.
PROJECTION_NAME = "projection.safetensors"
DEFINITION_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFINITION_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_BATCH_SIZE = 64
_LONGEST_DEFINITION = 256


def definition_table(encoder: str = "bundled", **hub_options: Any) -> Tensor:
    """Return the definition vectors, [labels, width], from this encoder. "bundled" is the bundled models' table."""
    if encoder == "bundled":
        check_digest(BUNDLED / DEFINITIONS_NAME)
        return load_file(BUNDLED / DEFINITIONS_NAME)["vectors"].float()
    return encode_definitions(Lexicon.load().definitions, encoder, **hub_options)


def project_definitions(definitions: Sequence[str], **hub_options: Any) -> Tensor:
    """Return vectors for new definitions, in the space of the bundled table."""
    check_digest(BUNDLED / PROJECTION_NAME)
    projection = load_file(BUNDLED / PROJECTION_NAME)
    hub_options = cached_first(DEFINITION_ENCODER, hub_options | {"revision": DEFINITION_REVISION})
    vectors = encode_definitions(definitions, DEFINITION_ENCODER, **hub_options)
    return torch.nn.functional.linear(vectors, projection["weight"], projection["bias"])


def encode_definitions(definitions: Sequence[str], encoder_name: str, **hub_options: Any) -> Tensor:
    """Return the mean of the encoder's last states for each definition. The result is cached on disk, by content."""
    with quiet_loading(encoder_name):
        encoder = AutoModel.from_pretrained(encoder_name, dtype=torch.float32, **for_auto_model(hub_options))
        tokenizer = load_tokenizer(encoder_name, **hub_options)
    encoder = encoder.get_encoder() if encoder.config.is_encoder_decoder else encoder
    # A pooler that the checkpoint lacks is random, and unused here.
    weights = {name: weight for name, weight in encoder.state_dict().items() if not name.startswith("pooler")}
    makers = checksum(weights), repr(encoder), tokenizer.backend_tokenizer.to_str(), Path(__file__).read_text("utf-8")
    key = hashlib.sha256(json.dumps([*makers, *definitions]).encode()).hexdigest()
    if (cached := read_cached("definitions", key)) is None:
        cached = {"vectors": _mean_states(definitions, encoder, tokenizer)}
        write_cached("definitions", key, cached)
    return cached["vectors"]


def reduce_width(vectors: Tensor, width: int) -> Tensor:
    """Return the first `width` principal components, scaled so that the entries have variance one."""
    centred = (vectors - vectors.mean(0)).double()
    reduced = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:width].T
    return (reduced / reduced.std()).to(vectors.dtype)


@torch.no_grad()
def _mean_states(texts: Sequence[str], encoder: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> Tensor:
    encoder.to("cuda" if torch.cuda.is_available() else "cpu")
    limit = min(_LONGEST_DEFINITION, longest_input(encoder.config))
    vectors = torch.empty(len(texts), encoder.config.hidden_size)
    by_length = torch.tensor([len(text) for text in texts]).argsort()
    for rows in tqdm(by_length.split(_BATCH_SIZE), desc="Encoding definitions", disable=None):
        batch = tokenizer([texts[row] for row in rows], padding=True, truncation=True, max_length=limit)
        ids, mask = (torch.tensor(batch[name], device=encoder.device) for name in ("input_ids", "attention_mask"))
        states = encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        vectors[rows] = ((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)).cpu()
    return vectors
