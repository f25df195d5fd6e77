from itertools import combinations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from framesem.duplicates.embedding import candidates
from framesem.duplicates.grouping import Groups
from framesem.duplicates.scorer import DuplicateScorer, discounted


def grouped(count, score, pairs, settled=()):
    groups = Groups(count, lambda asked: [score(*sorted(pair)) for pair in asked], settled)
    groups.join(list(pairs), 0.5)
    return groups.group_of


def test_candidates_are_the_nearest_that_are_near_enough():
    vectors = torch.view_as_real(torch.tensor([1j ** (angle / 90) for angle in (0, 10, 25, 90, 60)]))
    assert candidates(vectors, range(4), 4, neighbours=1, min_similarity=0.7) == [(1, 0), (2, 1)]
    assert candidates(vectors, range(4), 4, neighbours=9, min_similarity=0.7) == [(1, 0), (2, 0), (2, 1)]
    assert candidates(vectors, range(4, 5), 4, neighbours=1, min_similarity=0) == [(4, 3)]


@given(st.lists(st.integers(0, 3), max_size=16))
def test_verdicts_that_agree_give_their_groups(kinds):
    found = grouped(len(kinds), lambda a, b: float(kinds[a] == kinds[b]), combinations(range(len(kinds)), 2))
    assert found == list(map(kinds.index, kinds))


@pytest.mark.parametrize("link", [0.6, 0.99])
@pytest.mark.parametrize("wrong", [[(7, 40)], [(7, other) for other in range(30, 60)]], ids=["a link", "a vague text"])
def test_what_is_wrong_does_not_join_two_large_groups(wrong, link):
    """No other candidate lies between the groups, so the verdicts against must be asked for."""

    def score(one, other):
        return link if (one, other) in wrong else 0.9 if one // 30 == other // 30 else 0.1

    within = [pair for start in (0, 30) for pair in combinations(range(start, start + 30), 2)]
    found = grouped(60, score, within + wrong)
    assert [group for text, group in enumerate(found) if text not in (7, 40)] == [0] * 29 + [found[59]] * 29
    assert found[59] != 0


def test_one_right_link_joins_the_halves_of_a_group():
    halves = [pair for start in (0, 30) for pair in combinations(range(start, start + 30), 2)]
    assert grouped(60, lambda a, b: 0.9 if a // 30 == b // 30 else 0.7, [*halves, (7, 40)]) == [0] * 60


def test_a_text_joins_the_group_that_suits_it_on_average():
    scores = {(0, 1): 1, (2, 3): 1, (0, 4): 0.9, (1, 4): 0.2, (2, 4): 0.8, (3, 4): 0.8}
    assert grouped(5, lambda *pair: scores.get(pair, 0), scores) == [0, 0, 2, 2, 2]


def test_settled_groups_grow_but_never_join():
    assert grouped(4, lambda a, b: 0.9 if b == 2 else 0.8, [(2, 1), (3, 0), (3, 2)], settled=[7, 9]) == [0, 1, 1, 0]


def test_distance_lowers_a_score_and_nearness_never_raises_it():
    assert discounted(0.3, cosine=0.99) == 0.3
    # The odds of 4 fall by a factor of e.
    assert discounted(0.8, cosine=0.4, near=0.5, rate=10) == pytest.approx(0.59539, abs=1e-5)
    assert (discounted(0, cosine=0), discounted(1, cosine=0)) == (0, 1)


@pytest.mark.parametrize(
    ("is_symmetric", "either_order", "score"), [(True, True, 0.9), (False, True, 0.2), (False, False, 0.9)]
)
def test_the_other_order_is_judged_only_where_it_may_differ(is_symmetric, either_order, score):
    scores = {("a", "b"): 0.9, ("b", "a"): 0.2}
    scorer = DuplicateScorer(lambda pairs: [{"scores": {"yes": scores[pair]}} for pair in pairs], "yes", is_symmetric)
    assert scorer.probabilities([("a", "b")], either_order=either_order) == {("a", "b"): score}
