import math
import runpy
from pathlib import Path

import pytest

changes = runpy.run_path(str(Path(__file__).parents[2] / "maintenance/compare_checkouts.py"))["changes"]


@pytest.mark.parametrize(
    ("new", "largest"),
    [
        ({"label": "yes", "scores": [0.75, 0.25], "truncated": True}, 0),
        ({"label": "yes", "scores": [0.5, 0.25]}, 0.25),
        ({"label": "no", "scores": [0.75, 0.25]}, math.inf),
        ({"label": "yes", "scores": [0.75, math.nan]}, math.inf),
        ({"label": "yes", "scores": [0.75]}, math.inf),
        ({"label": "yes"}, math.inf),
    ],
)
def test_every_difference_counts_but_a_new_key(new, largest):
    assert max(changes({"label": "yes", "scores": [0.75, 0.25]}, new)) == largest
