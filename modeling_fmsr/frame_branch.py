"""FMSR's frame branch, equations 2-19: from two texts' structures to c^f."""

import torch
from torch import Tensor, nn

from modeling_fmsr.attention_fmsr import CoAttention, SourceToToken
from modeling_fmsr.configuration_fmsr import FMSRConfig
from modeling_fmsr.role_comparison import RoleComparison
from modeling_frames.bilstm import BiLSTM
from modeling_frames.pretrained import DefinitionVectors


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
        self.grounding = (
            nn.Linear(config.encoder_config.hidden_size, config.definition_size) if config.grounded else None
        )
        self.role_comparison = RoleComparison(config) if config.grounded else None
        self.dropout = nn.Dropout(config.dropout)
        self.reads_words = config.grounded or self.words is not None
        self.output_size = 2 * size + (4 * config.definition_size if config.grounded else 0)

    def forward(
        self, structures: Tensor, structure_tokens: Tensor | None, word_vectors: Tensor | None, states: Tensor | None
    ) -> tuple[Tensor, Tensor | None, Tensor | None]:
        """Return c^f, [batch, output size], and the weights of the co-attention and of the self-attention.

        Args:
            structures: [batch, 2, structures, slots]: a frame's id, then its roles', then 0.
            structure_tokens: [batch, 2, structures, slots, 2]: the range of tokens that each slot's text takes.
            word_vectors: [batch, tokens, width]. These two are needed only if the branch `reads_words`.
            states: [batch, tokens, width], the encoder's last. Only a grounded branch needs them.
        """
        structures = structures[:, :, : self.config.max_structures]
        fillers = None
        if self.reads_words:
            if structure_tokens is None or word_vectors is None:
                raise ValueError("This variant reads words, so it needs input_ids and structure_tokens.")
            ranges = structure_tokens[:, :, : self.config.max_structures]
            fillers = span_means(word_vectors, ranges)
        slots, compared = self._slot_vectors(structures, fillers), []
        if self.grounding is not None and self.role_comparison is not None and states is not None:
            slots = slots + self.grounding(span_means(states, ranges))
            compared = [self.role_comparison(structures, slots, fillers)]
        vectors, mask = self.encode_structures(slots, structures)
        co_weights = self_weights = None
        if self.co_attention is not None:
            vectors, co_weights = self.co_attention(vectors, mask)
        if self.self_attention is not None:
            summaries, self_weights = self.self_attention(vectors, mask)
        else:
            summaries = (vectors * mask[..., None]).sum(2)
        frames = torch.cat([summaries.flatten(1), *compared], dim=-1)  # Equation 19: c^f = [Ũ^p; Ũ^q]
        return self.dropout(frames), co_weights, self_weights

    def encode_structures(self, slots: Tensor, structures: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 4-6: a structure is the sum of the BiLSTM's two final states over its slots.

        Returns [batch, 2, structures, size] and which of them exist. A text with no frame has one learned structure.
        """
        lengths = (structures > 0).sum(-1)
        rightward, leftward = self.bilstm.final_states(self.dropout(slots).flatten(0, 2), lengths.flatten())
        vectors = (rightward + leftward).unflatten(0, lengths.shape)
        is_first = torch.arange(lengths.shape[2], device=lengths.device) == 0
        return torch.where(lengths[..., None] > 0, vectors, self.empty_structure.weight[0]), (lengths > 0) | is_first

    def _slot_vectors(self, structures: Tensor, fillers: Tensor | None) -> Tensor:
        """Equations 2-3: a vector for each slot, [batch, 2, structures, slots, size]. Ablations use its words."""
        if self.words is None:
            return self.definitions(structures)  # type: ignore[misc]
        if self.definitions is None:
            return self.words(fillers)
        is_frame = torch.arange(structures.shape[3], device=structures.device)[:, None] == 0
        return torch.where(is_frame == self.config.use_frames, self.definitions(structures), self.words(fillers))


def span_means(vectors: Tensor, ranges: Tensor) -> Tensor:
    """Return the normalised mean of `vectors`, [batch, tokens, width], over each of `ranges`, [batch, ..., 2]."""
    starts, ends = ranges.flatten(1, -2).split(1, dim=-1)
    positions = torch.arange(vectors.shape[1], device=vectors.device)
    sums = ((starts <= positions) & (positions < ends)).to(vectors) @ vectors
    # Normalising turns the sum into a mean.
    return nn.functional.layer_norm(sums, sums.shape[-1:]).unflatten(1, ranges.shape[1:-1])
