import numpy as np
import pytest
from scipy.special import expit, logit

from framesem.training.parsing.tuning import _fit


def test_calibration_recovers_how_overconfident_the_scores_are():
    random = np.random.default_rng(0)
    scores = random.uniform(0.02, 0.98, 20_000)
    is_right = random.random(len(scores)) < expit(0.5 * logit(scores) - 1)
    assert _fit(list(zip(scores, is_right, strict=True)), [1, 0]) == pytest.approx([0.5, -1], abs=0.05)


@pytest.mark.parametrize("judged", [[], [(0.9, True)] * 100 + [(0.9, False)] * 3])
def test_too_few_mistakes_leave_the_calibration_as_it_was(judged):
    assert _fit(judged, [0.7, 0.1]) == [0.7, 0.1]
