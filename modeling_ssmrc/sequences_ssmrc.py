"""Join padded sequences of vectors, and pool a sequence into one vector."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from modeling_frames.bilstm import BiLSTM
from modeling_ssmrc.configuration_ssmrc import SSMRCConfig

_HEADS = 4


class Padded(NamedTuple):
    vectors: Tensor  # [rows, length, size]
    lengths: Tensor  # [rows]

    def followed_by(self, other: "Padded") -> "Padded":
        """Append to each row the same row of `other`, with no padding between them."""
        both = torch.cat([self.vectors, other.vectors], 1)
        positions = torch.arange(both.shape[1], device=both.device)
        gaps = (self.vectors.shape[1] - self.lengths)[:, None] * (positions >= self.lengths[:, None])
        sources = (positions + gaps).clamp(max=both.shape[1] - 1)
        return Padded(both.take_along_dim(sources[..., None], 1), self.lengths + other.lengths)


class SequenceReader(nn.Module):
    """Pools a sequence into the final state of each direction: the paper's BiLSTM(x). A Transformer gives its last.

    Options differ only in their last few words. A maximum over all the words hides those, and hardly trains.
    """

    def __init__(self, config: SSMRCConfig) -> None:
        super().__init__()
        size, self.pooling = config.fusion_size, config.pooling
        self.network: nn.Module
        if config.fusion_backbone == "transformer":
            self.network = _Transformer(size, config.dropout)
        else:
            self.network = BiLSTM(size, size // 2, cell=nn.LSTM if config.fusion_backbone == "lstm" else nn.GRU)

    def forward(self, sequences: Padded) -> Tensor:
        """Return a vector for each row, [rows, size]. A row with no words is read as one position of padding."""
        lengths = sequences.lengths.clamp(min=1)
        states = self.network(sequences.vectors, lengths)
        if self.pooling == "max":
            return states.masked_fill(_is_padding(states, lengths)[..., None], -torch.inf).amax(1)
        last, half = states[torch.arange(len(states), device=states.device), lengths - 1], states.shape[-1] // 2
        return torch.cat([last[:, :half], states[:, 0, half:]], -1) if isinstance(self.network, BiLSTM) else last


class _Transformer(nn.Module):
    """One Transformer layer. Its position sinusoids count from the end, where the option is."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.layer = nn.TransformerEncoderLayer(size, _HEADS, 2 * size, dropout, batch_first=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        _, length, size = vectors.shape
        from_end = lengths[:, None] - torch.arange(length, device=vectors.device)
        angles = from_end[..., None] * 10_000 ** (-torch.arange(0, size, 2, device=vectors.device) / size)
        sinusoids = torch.cat([angles.sin(), angles.cos()], -1).to(vectors.dtype)
        return self.layer(vectors + sinusoids, src_key_padding_mask=_is_padding(vectors, lengths))


def _is_padding(vectors: Tensor, lengths: Tensor) -> Tensor:
    return torch.arange(vectors.shape[1], device=vectors.device) >= lengths[:, None]
