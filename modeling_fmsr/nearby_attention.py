"""DeBERTa's attention, without the work for distances that a short input cannot hold. The answers are the same."""

from copy import copy

from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention


class NearbyAttention(DisentangledSelfAttention):
    """The stock layer compares every token with 512 distances, which for a sentence costs more than all the rest."""

    def disentangled_attention_bias(
        self, query_layer: Tensor, key_layer: Tensor, relative_pos: Tensor, rel_embeddings: Tensor, scale_factor: int
    ) -> Tensor:
        span, length = self.pos_ebd_size, key_layer.shape[-2]
        layer = copy(self)  # Threads share the original.
        # Beyond half the span, distances go into buckets. While a graph is traced, the length is not a number.
        if isinstance(length, int) and length <= span // 2:
            layer.pos_ebd_size, rel_embeddings = length, rel_embeddings[span - length : span + length]
        stock = DisentangledSelfAttention.disentangled_attention_bias
        return stock(layer, query_layer, key_layer, relative_pos, rel_embeddings, scale_factor)


def attend_nearby(encoder: nn.Module) -> None:
    for module in encoder.modules():
        if type(module) is DisentangledSelfAttention:
            module.__class__ = NearbyAttention
