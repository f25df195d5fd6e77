"""What grounding adds to the paper's model."""

import numpy as np
import pytest
import torch
from scipy.special import erf, softmax

import tiny


def gelu(x):
    return x * (1 + erf(x / 2**0.5)) / 2


@torch.no_grad()
def test_the_comparison_against_loops():
    comparison = tiny.fmsr(grounded=True).fmsr.frame_branch.role_comparison
    weights = {name: weight.numpy() for name, weight in comparison.state_dict().items()}
    labels = torch.tensor([[[5, 1300, 1301], [9, 1300, 0]], [[5, 1301, 1400], [0, 0, 0]]])
    slots, fillers = torch.randn(2, 2, 3, 4), torch.randn(2, 2, 3, 7)

    def layer(name, vector):
        return weights[f"{name}.weight"] @ vector + weights[f"{name}.bias"]

    def nearest(place, others):
        cosines = np.array([torch.cosine_similarity(fillers[place], fillers[other], dim=0) for other in others])
        shares = softmax(10 * cosines) if others else cosines
        return sum(share * slots[other].numpy() for share, other in zip(shares, others, strict=True)), shares @ cosines

    places, expected = [tuple(place) for place in labels.nonzero().tolist()], []
    for side in (0, 1):
        found = []
        for place in (place for place in places if place[0] == side):
            others = [other for other in places if other[0] != side and (other[2] == 0) == (place[2] == 0)]
            same = [other for other in others if labels[other] == labels[place]]
            (in_role, agreement), (with_filler, presence) = nearest(place, same), nearest(place, others)
            own = slots[place].numpy()
            measures = 10 * np.array([bool(same), agreement, presence, bool(same) * (presence - agreement)])
            vectors = np.concatenate([own, abs(own - in_role), abs(own - with_filler)])
            found.append(gelu(layer("mix.1", gelu(layer("vectors", vectors) + layer("measures", measures)))))
        expected += [np.max(found, axis=0), np.mean(found, axis=0)]
    actual = comparison(labels[None], slots[None], fillers[None])[0]
    np.testing.assert_allclose(actual, np.concatenate(expected), atol=1e-4)


@pytest.mark.parametrize("grounded", [False, True])
@torch.no_grad()
def test_only_a_grounded_branch_sees_who_fills_a_role(grounded):
    def sale(seller, buyer):
        return tiny.annotation(f"{seller} sold {buyer}", ("Commerce_sell", "sold", {"Seller": seller, "Buyer": buyer}))

    inputs = tiny.processor()([sale("dog", "man")] * 2, [sale("dog", "man"), sale("man", "dog")], return_tensors="pt")
    same, swapped = tiny.fmsr(grounded=grounded).fmsr(**inputs).frames
    assert torch.allclose(same, swapped, atol=1e-4) != grounded
