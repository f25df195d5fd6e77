"""SS-MRC's fusion branch, equations 1-6: from the labels of the words to g^sf."""

import torch
from torch import Tensor, nn

from modeling_frames.pretrained import DefinitionVectors
from modeling_ssmrc.configuration_ssmrc import SSMRCConfig
from modeling_ssmrc.sequences_ssmrc import Padded, SequenceReader
from processors.word_labels import DEPENDENCY_COUNT


class WordVectors(nn.Module):
    """x^s and x^f: each word replaced by its dependency label, and by its frame and roles."""

    def __init__(self, config: SSMRCConfig) -> None:
        super().__init__()
        self.one_frame_label = config.one_frame_label
        self.dependencies = nn.Embedding(DEPENDENCY_COUNT, config.fusion_size) if config.use_syntax else None
        self.definitions = None
        if config.use_frames:
            self.definitions = DefinitionVectors(
                config.definition_count, config.definition_size, trainable=config.train_definitions
            )
            # Its bias is the vector of a word with no frame and no role.
            self.narrow = nn.Linear(config.definition_size, config.fusion_size)

    def forward(self, words: Tensor) -> Tensor:
        """Embed `words`, [..., words, 2 + roles], as [..., words, size for each kind of label in use]."""
        kinds = []
        if self.dependencies is not None:
            kinds.append(self.dependencies(words[..., 0]))
        if self.definitions is not None:
            frames, roles = words[..., 1], words[..., 2:]
            if self.one_frame_label:
                roles = roles[..., :1] * (frames == 0)[..., None]
            mean_role = self.definitions(roles).sum(-2) / (roles > 0).sum(-1, keepdim=True).clamp(min=1)
            kinds.append(self.narrow(self.definitions(frames) + mean_role))
        # The same scale for both kinds, whichever encoder made the definitions.
        return torch.cat([nn.functional.layer_norm(kind, kind.shape[-1:]) for kind in kinds], -1)


class FusionBranch(nn.Module):
    def __init__(self, config: SSMRCConfig) -> None:
        super().__init__()
        self.fusion, self.size = config.fusion, config.fusion_size
        self.words = WordVectors(config)
        self.reader = SequenceReader(config)
        if config.fusion != "mixed":
            self.f = nn.Sequential(nn.Linear((config.use_syntax + config.use_frames) * self.size, self.size), nn.Tanh())
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, passage_words: Tensor, choice_words: Tensor, exists: Tensor) -> Tensor:
        """Return g^sf, [options that exist, size].

        Args:
            passage_words: [batch, words, 2 + roles]: each word's dependency label, frame and roles; 0 is none.
            choice_words: [batch, options, words, 2 + roles]: the same for the question followed by each option.
            exists: [batch, options].
        """
        owners = exists.nonzero()[:, 0]
        passage = Padded(*(part[owners] for part in self._embedded(passage_words)))
        both, lengths = passage.followed_by(self._embedded(choice_words[exists]))
        both = self.dropout(both)
        kinds = [Padded(kind, lengths) for kind in both.split(self.size, -1)]
        if self.fusion == "siamese":
            summaries = [self.reader(kind) for kind in kinds]  # Equations 1-2: g^s and g^f
            fused = self.f(torch.cat(summaries, -1))  # Equation 3
        elif self.fusion == "mixed":
            fused = self.reader(kinds[0].followed_by(kinds[1]) if len(kinds) == 2 else kinds[0])  # Equation 4
        else:
            fused = self.reader(Padded(self.f(both), lengths))  # Equations 5-6
        return self.dropout(fused)

    def _embedded(self, words: Tensor) -> Padded:
        return Padded(self.words(words), (words[..., 0] > 0).sum(-1))
