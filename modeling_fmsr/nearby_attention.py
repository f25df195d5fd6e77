"""DeBERTa's attention, without the work for distances that a short input cannot hold. The answers are the same."""

import math

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention


class NearbyAttention(DisentangledSelfAttention):
    """Scores only the distances that occur. The stock layer scores all 512, which is most of a sentence's cost."""

    def disentangled_attention_bias(
        self, query_layer: Tensor, key_layer: Tensor, relative_pos: Tensor, rel_embeddings: Tensor, scale_factor: int
    ) -> Tensor:
        """Return the bias, [batch * heads, tokens, tokens]. The layers are [batch * heads, tokens, size]."""
        span, (_, length, size) = self.pos_ebd_size, key_layer.shape
        reach = torch.sym_min(length, span)  # While a graph is traced, the length is a symbol.
        nearby = slice(span - reach, span + reach)
        places = (relative_pos + reach).clamp(0, 2 * reach - 1)

        def scores(layer: Tensor, projection: nn.Module, places: Tensor) -> Tensor:
            # In an exported graph, the whole table's projection is a constant.
            is_exporting = torch.compiler.is_exporting()
            table = projection(rel_embeddings if is_exporting else rel_embeddings[nearby])
            table = table.T.unflatten(0, (-1, size)) / math.sqrt(size * scale_factor)
            by_head = layer.unflatten(0, (-1, len(table)))
            # In torch, a plain product would copy the table for each row of the batch.
            found = by_head @ table[..., nearby] if is_exporting else torch.einsum("bhts,hsd->bhtd", by_head, table)
            return found.flatten(0, 1).gather(-1, places.expand(layer.shape[0], -1, -1))

        return scores(query_layer, self.key_proj, places) + scores(key_layer, self.query_proj, places.mT).mT


def attend_nearby(encoder: nn.Module) -> None:
    """Give `NearbyAttention` to those layers of an encoder that can use it."""
    for module in encoder.modules():
        if type(module) is DisentangledSelfAttention and _is_like_v3(module):
            module.__class__ = NearbyAttention


def _is_like_v3(layer: DisentangledSelfAttention) -> bool:
    """Whether a layer is set up as DeBERTa-v3's, with no distance in a bucket further out than itself."""
    is_relative = layer.relative_attention and layer.share_att_key and set(layer.pos_att_type) == {"c2p", "p2c"}
    return is_relative and layer.max_relative_positions - 1 >= math.e * (layer.position_buckets // 2)
