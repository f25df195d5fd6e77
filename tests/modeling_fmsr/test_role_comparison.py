"""What grounding and relations add to the paper's model."""

import numpy as np
import pytest
import torch
from scipy.special import erf, softmax

import tiny
from framesem import FMSRForSequenceClassification
from processors.lexicon import Lexicon
from processors.relatives import MOST_RELATIVES, relatives


def label(frame, role=None):
    lexicon = Lexicon.load()
    frame = lexicon.frame_id(frame)
    return 1 + (frame if role is None else len(lexicon.frames) + lexicon.role_id(frame, role))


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


def test_selling_meets_buying_role_by_role(tmp_path):
    tiny.save_classifier(tmp_path)
    options = {"definition_encoder": "bundled", "structure_size": 6, "grounded": True, "use_relations": True}
    FMSRForSequenceClassification.from_backbone(tmp_path, **options).save_pretrained(tmp_path / "saved")
    comparison = FMSRForSequenceClassification.from_pretrained(tmp_path / "saved").fmsr.frame_branch.role_comparison
    selling = [label("Commerce_sell", role) for role in (None, "Seller", "Buyer")]
    for other, roles, expected in [
        ("Commerce_buy", ("Seller", "Buyer"), torch.eye(3)),
        ("Giving", ("Donor", "Recipient"), torch.eye(3)),
        ("Lending", ("Lender", "Borrower"), torch.zeros(3, 3)),  # Also an heir of Giving, and no more than that.
    ]:
        related = comparison.are_related(torch.tensor([[selling, [label(other, role) for role in (None, *roles)]]]))
        assert related[0].tolist() == [expected.bool().tolist()] * 2


def test_the_table_is_as_wide_as_the_lexicon_needs():
    table = np.array(relatives(Lexicon.load()))
    assert (table > 0).sum(1).max() == table.shape[1] == MOST_RELATIVES
