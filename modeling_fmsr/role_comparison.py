"""Compare two texts' structures role by role, for a grounded model. This is not in the paper."""

import torch
from torch import Tensor, nn

from modeling_fmsr.attention_fmsr import masked_softmax, max_and_mean
from modeling_fmsr.configuration_fmsr import FMSRConfig

# Turns cosines into an almost hard choice of the nearest filler.
_SHARPNESS = 10.0
_MEASURES = 4


class RoleComparison(nn.Module):
    """Attends from each slot to two slots of the other text: that of the same role, and that of the same filler.

    In a paraphrase, they are one slot. In a swap, the role and the filler are both there, but apart.
    """

    def __init__(self, config: FMSRConfig) -> None:
        super().__init__()
        size = config.definition_size
        self.vectors = nn.Linear(3 * size, size)
        self.measures = nn.Linear(_MEASURES, size)
        self.mix = nn.Sequential(nn.GELU(), nn.Linear(size, size), nn.GELU())

    def forward(self, structures: Tensor, slots: Tensor, fillers: Tensor) -> Tensor:
        """Return, for each text, the maximum and the mean over its slots: [batch, 4 * size].

        Args:
            structures: [batch, 2, structures, slots], the ids.
            slots: [batch, 2, structures, slots, size]: each label with its words in context.
            fillers: [batch, 2, structures, slots, width]: those words out of context, which is the same in both texts.
        """
        is_frame = (torch.arange(structures.shape[3], device=structures.device) == 0).repeat(structures.shape[2])
        labels, slots, fillers = structures.flatten(2), slots.flatten(2, 3), fillers.flatten(2, 3)
        exists = labels > 0
        candidates = exists[..., None] & exists.flip(1)[:, :, None] & (is_frame[:, None] == is_frame)
        same_role = candidates & (labels[..., None] == labels.flip(1)[:, :, None])
        fillers = nn.functional.normalize(fillers.float(), dim=-1)
        likeness = (fillers @ fillers.flip(1).mT).to(slots.dtype)

        def nearest(allowed: Tensor) -> tuple[Tensor, Tensor]:
            weights = masked_softmax(_SHARPNESS * likeness, allowed, dim=-1) * allowed
            return weights.to(slots.dtype) @ slots.flip(1), (weights * likeness).sum(-1)

        (in_role, agreement), (with_filler, presence) = nearest(same_role), nearest(candidates)
        has_role = same_role.any(-1)
        measures = torch.stack([has_role, agreement, presence, has_role * (presence - agreement)], dim=-1)
        vectors = torch.cat([slots, (slots - in_role).abs(), (slots - with_filler).abs()], dim=-1)
        # Four numbers beside hundreds would be lost at the same scale.
        found = self.mix(self.vectors(vectors) + self.measures(_SHARPNESS * measures.to(slots.dtype)))
        return max_and_mean(found, exists)
