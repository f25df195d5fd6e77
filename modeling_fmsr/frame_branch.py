"""FMSR's frame branch, equations 2-19: from two texts' structures to c^f."""

import torch
from torch import Tensor, nn

from modeling_fmsr.attention_fmsr import CoAttention, SourceToToken
from modeling_fmsr.configuration_fmsr import FMSRConfig
from modeling_frames.bilstm import BiLSTM
from modeling_frames.definition_vectors import DefinitionVectors


class FrameBranch(nn.Module):
    def __init__(self, config: FMSRConfig, word_size: int) -> None:
        super().__init__()
        self.config = config
        size = config.structure_size
        self.definitions = None
        if config.use_frames or config.use_elements:
            self.definitions = DefinitionVectors(
                config.definition_count, config.definition_size, trainable=config.train_definitions
            )
        self.words = None if config.use_frames and config.use_elements else nn.Linear(word_size, config.definition_size)
        self.bilstm = BiLSTM(config.definition_size, size)
        self.empty_structure = nn.Embedding(1, size)
        self.co_attention = CoAttention(size) if config.use_co_attention else None
        self.self_attention = SourceToToken(size) if config.use_self_attention else None
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, structures: Tensor, structure_tokens: Tensor | None, word_vectors: Tensor | None) -> Tensor:
        """c^f, [batch, 2 * size].

        Args:
            structures: [batch, 2, structures, slots]: a frame's id, then its roles', then 0.
            structure_tokens: [batch, 2, structures, slots, 2]: the range of tokens that each slot's text takes.
            word_vectors: [batch, tokens, width]. These two are needed only where words stand for frames or roles.
        """
        structures = structures[:, :, : self.config.max_structures]
        vectors, mask = self.encode_structures(
            self._slot_vectors(structures, structure_tokens, word_vectors), structures
        )
        if self.co_attention is not None:
            vectors = self.co_attention(vectors, mask)
        if self.self_attention is not None:
            summaries = self.self_attention(vectors, mask)
        else:
            summaries = (vectors * mask[..., None]).sum(2)
        return self.dropout(summaries.flatten(1))  # Equation 19: c^f = [Ũ^p; Ũ^q]

    def encode_structures(self, slots: Tensor, structures: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 4-6: a structure is the sum of the BiLSTM's two final states over its slots.

        Returns [batch, 2, structures, size] and which of them exist. A text with no frame has one learned structure.
        """
        lengths = (structures > 0).sum(-1)
        rightward, leftward = self.bilstm.final_states(self.dropout(slots).flatten(0, 2), lengths.flatten())
        vectors = (rightward + leftward).unflatten(0, lengths.shape)
        is_first = torch.arange(lengths.shape[2], device=lengths.device) == 0
        return torch.where(lengths[..., None] > 0, vectors, self.empty_structure.weight[0]), (lengths > 0) | is_first

    def _slot_vectors(self, structures: Tensor, structure_tokens: Tensor | None, word_vectors: Tensor | None) -> Tensor:
        """Equations 2-3, [batch, 2, structures, slots, definition size], or the ablations' words in their place."""
        defined = None if self.definitions is None else self.definitions(structures)
        if self.words is None:
            return defined  # type: ignore[return-value]
        if structure_tokens is None or word_vectors is None:
            raise ValueError("This variant reads words, so it needs input_ids and structure_tokens.")
        starts, ends = structure_tokens[:, :, : structures.shape[2]].flatten(1, 3).split(1, dim=-1)
        positions = torch.arange(word_vectors.shape[1], device=structures.device)
        sums = ((starts <= positions) & (positions < ends)).to(word_vectors) @ word_vectors
        # Normalising turns the sum into a mean, at the scale of a definition.
        words = self.words(nn.functional.layer_norm(sums, sums.shape[-1:])).unflatten(1, structures.shape[1:])
        if defined is None:
            return words
        is_frame = torch.arange(structures.shape[3], device=structures.device)[:, None] == 0
        return torch.where(is_frame == self.config.use_frames, defined, words)
