"""The model against the paper's equations, written out with loops in NumPy."""

import numpy as np
import pytest
import torch
from scipy.special import expit, log_softmax, softmax

import tiny

# Ids of frames and roles, for two pairs. A text of the second pair has no frame.
STRUCTURES = [
    [[[5, 1300, 1301], [9], [7, 1400], [8]], [[9, 1500], [11, 1600, 1601, 1602]]],
    [[], [[3, 1250]]],
]


def padded(pairs):
    tensor = torch.zeros(len(pairs), 2, 4, 4, dtype=torch.long)
    for row, pair in enumerate(pairs):
        for side, text in enumerate(pair):
            for index, structure in enumerate(text):
                tensor[row, side, index, : len(structure)] = torch.tensor(structure)
    return tensor


def last_lstm_state(weights, direction, inputs):
    w_input, w_hidden, b_input, b_hidden = (
        weights[f"bilstm.{direction}.0.{name}_l0"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    hidden = cell = np.zeros(w_hidden.shape[1])
    for vector in inputs:
        enter, forget, candidate, leave = np.split(w_input @ vector + b_input + w_hidden @ hidden + b_hidden, 4)
        cell = expit(forget) * cell + expit(enter) * np.tanh(candidate)
        hidden = expit(leave) * np.tanh(cell)
    return hidden


def equations_2_to_6(weights, text):
    """[size, structures], as the paper lays P and Q out."""
    columns = []
    for structure in text:
        vectors = [weights["definitions.weight"][label - 1] for label in structure]
        columns.append(
            last_lstm_state(weights, "rightward", vectors) + last_lstm_state(weights, "leftward", vectors[::-1])
        )
    return np.array(columns or [weights["empty_structure.weight"][0]]).T


def equations_7_to_12(weights, p, q):
    phi = (weights["co_attention.gate.weight"] @ p + weights["co_attention.gate.bias"][:, None]).T @ q
    return q @ softmax(phi, axis=1).T


def equations_13_to_18(weights, own_matrix, u):
    def elu(x):
        return np.where(x > 0, x, np.exp(x) - 1)

    bias, shared = weights["self_attention.first.bias"], weights["self_attention.score.weight"]
    scores = np.array([shared @ elu(weights[own_matrix] @ column + bias) for column in u.T])
    return sum(share * column for share, column in zip(softmax(scores, axis=0), u.T, strict=True))


def equation_19(model, pair):
    config = model.config
    weights = {name: weight.double().numpy() for name, weight in model.fmsr.frame_branch.state_dict().items()}
    p, q = (equations_2_to_6(weights, text[: config.max_structures]) for text in pair)
    if config.use_co_attention:
        p, q = equations_7_to_12(weights, p, q), equations_7_to_12(weights, q, p)
    if not config.use_self_attention:
        return np.concatenate([p.sum(1), q.sum(1)])
    first = equations_13_to_18(weights, "self_attention.first.weight", p)
    return np.concatenate([first, equations_13_to_18(weights, "self_attention.second.weight", q)])


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"use_co_attention": False},
        {"use_self_attention": False},
        {"use_co_attention": False, "use_self_attention": False},
        {"max_structures": 1},
        {"max_structures": None},
    ],
    ids=str,
)
@torch.no_grad()
def test_logits_and_loss_follow_equations_1_to_22(variant):
    model = tiny.fmsr(**variant)
    input_ids, labels = torch.tensor([[2, 5, 6, 3, 7, 3], [2, 8, 3, 9, 10, 3]]), [2, 0]
    output = model(input_ids=input_ids, structures=padded(STRUCTURES), labels=torch.tensor(labels))

    contexts = model.fmsr.encoder.bert(input_ids).pooler_output.numpy()
    both = [
        np.concatenate([context, equation_19(model, pair)]) for context, pair in zip(contexts, STRUCTURES, strict=True)
    ]
    logits = np.array([model.classifier.weight.numpy() @ c + model.classifier.bias.numpy() for c in both])
    np.testing.assert_allclose(output.logits, logits, atol=1e-5)
    assert output.loss.item() == pytest.approx(-log_softmax(logits, axis=1)[[0, 1], labels].mean(), abs=1e-5)


@torch.no_grad()
def test_a_score_is_trained_by_its_squared_error():
    output = tiny.fmsr(num_labels=1)(
        torch.tensor([[2, 5, 3]] * 2), structures=padded(STRUCTURES), labels=torch.tensor([4, 1])
    )
    assert output.loss.item() == pytest.approx(((output.logits[:, 0].numpy() - [4, 1]) ** 2).mean())


@pytest.mark.parametrize(("left_out", "from_words"), [("use_frames", [0]), ("use_elements", [1, 2])])
@torch.no_grad()
def test_words_stand_for_what_an_ablation_leaves_out(left_out, from_words):
    model, processor = tiny.fmsr(**{left_out: False}), tiny.processor()
    text = tiny.annotation("They chose the cake", ("Choosing", "chose", {"Cognizer": "They", "Chosen": "the cake"}))
    inputs = processor([text], [text], return_tensors="pt")
    branch, seen = model.fmsr.frame_branch, []
    branch.dropout.register_forward_pre_hook(lambda _, arguments: seen.append(arguments[0]))
    model(**inputs)

    embeddings = model.get_input_embeddings().weight
    for slot, words in enumerate(["chose", "they", "the cake"]):
        mean = embeddings[[tiny.VOCABULARY.index(word) for word in words.split()]].mean(0)
        expected = branch.words((mean - mean.mean()) / mean.std(correction=0))
        if slot not in from_words:
            expected = branch.definitions.weight[inputs["structures"][0, 0, 0, slot] - 1]
        for side in range(2):
            torch.testing.assert_close(seen[0][0, side, 0, slot], expected, atol=1e-3, rtol=0)
