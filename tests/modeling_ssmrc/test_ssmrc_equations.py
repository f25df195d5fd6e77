"""The paper's equations, written out again one option at a time in NumPy."""

import numpy as np
import pytest
import torch

import tiny

# A word is its dependency label, its frame and its roles.
PASSAGES = [[[3, 5, 0, 0], [4, 0, 1300, 1400], [2, 7, 1500, 0]], [[9, 0, 0, 0]]]
CHOICES = [
    [[[5, 0, 0]], [[6, 2, 1250], [7, 0, 1260]]],
    [[[8, 0, 2000], [3, 4, 0]], [[2, 0, 0]], [[4, 9, 0], [5, 0, 0], [6, 0, 3000]]],
]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def standardised(x):
    return (x - x.mean()) / np.sqrt(x.var() + 1e-5)


class Reference:
    def __init__(self, model):
        self.config = model.config
        self.w = {k.removeprefix("ssmrc.fusion_branch."): v.double().numpy() for k, v in model.state_dict().items()}

    def linear(self, name, x):
        return self.w[f"{name}.weight"] @ x + self.w[f"{name}.bias"]

    def lstm(self, direction, sequence):
        w = {k.rpartition(".")[2]: v for k, v in self.w.items() if direction in k}
        state = cell = np.zeros(self.config.fusion_size // 2)
        for x in sequence:
            gates = w["weight_ih_l0"] @ x + w["bias_ih_l0"] + w["weight_hh_l0"] @ state + w["bias_hh_l0"]
            keep_new, keep_old, new, show = np.split(gates, 4)
            cell = sigmoid(keep_old) * cell + sigmoid(keep_new) * np.tanh(new)
            state = sigmoid(show) * np.tanh(cell)
            yield state

    def bilstm(self, sequence):
        states = list(self.lstm("rightward", sequence)), list(self.lstm("leftward", sequence[::-1]))
        return np.concatenate([np.max(side, 0) if self.config.pooling == "max" else side[-1] for side in states])

    def frame_label(self, frame, *roles):
        table, roles = self.w["words.definitions.weight"], [role for role in roles if role]
        if self.config.one_frame_label:
            roles = [] if frame else roles[:1]
        vector = np.zeros(table.shape[1]) + (table[frame - 1] if frame else 0)
        return standardised(self.linear("words.narrow", vector + sum(table[r - 1] / len(roles) for r in roles)))

    def g_sf(self, words):
        kinds = []
        if self.config.use_syntax:
            kinds.append([standardised(self.w["words.dependencies.weight"][word[0]]) for word in words])
        if self.config.use_frames:
            kinds.append([self.frame_label(*word[1:]) for word in words])
        if self.config.fusion == "siamese":
            return np.tanh(self.linear("f.0", np.concatenate([self.bilstm(kind) for kind in kinds])))
        if self.config.fusion == "mixed":
            return self.bilstm([vector for kind in kinds for vector in kind])
        return self.bilstm([np.tanh(self.linear("f.0", np.concatenate(word))) for word in zip(*kinds, strict=True)])


@pytest.mark.parametrize("fusion", ["siamese", "mixed", "location_wise"])
@pytest.mark.parametrize(
    "variant", [{}, {"use_syntax": False}, {"use_frames": False}, {"one_frame_label": True}, {"pooling": "max"}]
)
@torch.no_grad()
def test_fusion_and_prediction(fusion, variant):
    model = tiny.ssmrc(fusion=fusion, **variant)
    reference, context = Reference(model), torch.randn(2, 3, 16)
    rows = [
        {"passage_words": passage, "choice_words": choices, "choice_mask": [1] * len(choices), "label": 1}
        for passage, choices in zip(PASSAGES, CHOICES, strict=True)
    ]
    output = model(**tiny.processor().collate(rows), context=context)

    losses = []
    for passage, choices, g_x, logits in zip(PASSAGES, CHOICES, context.numpy(), output.logits, strict=True):
        vectors = [np.concatenate([g_x[i], reference.g_sf(passage + choice)]) for i, choice in enumerate(choices)]
        weights = np.exp(np.array(vectors) @ reference.w["classifier.weight"][0])
        expected = [*weights / weights.sum(), 0][:3]
        assert logits.softmax(-1).tolist() == pytest.approx(expected, abs=1e-5)
        losses.append(-np.log(expected[1]))
    assert output.loss.item() == pytest.approx(np.mean(losses), abs=1e-4)
