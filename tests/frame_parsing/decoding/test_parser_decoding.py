"""The decoders against enumerating every answer."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from frame_parsing.decoding.parser_decoding import best_spans, best_targets, best_trees
from frame_parsing.network.parser_elements import SpanScores


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word]
        return heads[word] == word

    return sum(head == word for word, head in enumerate(heads)) == 1 and all(map(reaches_root, range(len(heads))))


def test_the_tree_is_the_best_of_all_trees():
    torch.manual_seed(0)
    lengths = [1, 2, 3, 4, 5] * 12
    mask = torch.arange(5) < torch.tensor(lengths)[:, None]
    arcs = torch.randn(len(lengths), 5, 5).masked_fill(~mask[:, None], -1e4)
    trees = {n: [heads for heads in product(range(n), repeat=n) if is_tree(heads)] for n in set(lengths)}
    for scores, length, found in zip(arcs.numpy(), lengths, best_trees(arcs, mask).tolist(), strict=True):
        assert tuple(found[:length]) == max(
            trees[length], key=lambda heads, s=scores: s[range(len(heads)), heads].sum()
        )


def span_sets(first, length, roles):
    if first >= length:
        yield []
        return
    yield from span_sets(first + 1, length, roles)
    for last, role in product(range(first, length), range(roles)):
        yield from ([(first, last, role), *rest] for rest in span_sets(last + 1, length, roles))


@pytest.fixture(params=["with float64", "without float64"])
def any_device(request, monkeypatch):
    """Apple's MPS has no float64. The CPU stands in for it, and any operation that gives one fails."""

    class NoFloat64(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), options=None):
            result = operation(*arguments, **options or {})
            assert getattr(result, "dtype", None) != torch.float64, operation
            return result

    if request.param == "with float64":
        yield
    else:
        monkeypatch.setattr("frame_parsing.network.parser_elements._WITHOUT_FLOAT64", ("cpu",))
        with NoFloat64():
            yield


def test_a_long_window_of_the_largest_scores_does_not_overflow(any_device):
    """Nearly all the weight is on the sets in which each word is a span by itself, of one of 32 roles."""
    scores = SpanScores(*(torch.full((1, 100, size), 20.0, requires_grad=True) for size in (32, 32, 100)))
    with torch.autocast("cpu", torch.bfloat16):
        log_partition, probabilities = scores.log_partition(), scores.span_probabilities()
    assert log_partition.item() == pytest.approx(100 * (60 + math.log(32)))
    log_partition.backward()
    for found in probabilities, scores.pairs.grad:
        assert (found[0] - torch.eye(100)).abs().max() < 2e-3


def test_parsing_needs_no_float64(any_device, tiny_parser):
    assert any(frame.elements for frame in tiny_parser.parse("The man sold a car, and we gave it up.").frames)


@pytest.mark.parametrize("seed", range(3))
def test_span_probabilities_sum_over_every_set_of_spans(seed, any_device):
    torch.manual_seed(seed)
    scores = SpanScores(*(2 * torch.randn(1, 4, size) for size in (2, 2, 4)))
    starts, ends, pairs = (tensor[0].numpy() for tensor in scores)
    total, weights, filled = 0, Counter(), np.zeros((4, 4))
    for spans in span_sets(0, 4, 2):
        weight = math.exp(sum(starts[i, role] + ends[j, role] + pairs[i, j] for i, j, role in spans))
        total += weight
        for i, j, role in spans:
            weights[i, j, role] += weight
            filled[i, j] += weight

    assert scores.log_partition().item() == pytest.approx(math.log(total), abs=1e-4)
    np.testing.assert_allclose(scores.span_probabilities()[0], filled / total, atol=1e-5)
    found = list(best_spans(scores, 0.05))
    assert found[0][1:4] == weights.most_common(1)[0][0]
    assert [span[4] for span in found] == pytest.approx([weights[span[1:4]] / total for span in found], abs=1e-5)
    words = [word for _, first, last, _, _ in found for word in range(first, last + 1)]
    assert len(words) == len(set(words))


def test_of_two_targets_that_share_a_word_the_likelier_stays():
    windows = torch.tensor([0, 0, 0, 0, 1])
    words = torch.tensor([[1, 1, 1, 1], [2, 2, 2, 2], [1, 3, 3, 3], [0, 0, 0, 0], [1, 1, 1, 1]])
    assert sorted(best_targets(windows, words, torch.tensor([0.7, 0.6, 0.9, 0.2, 0.6]), 0.5).tolist()) == [1, 2, 4]
