import json
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from framesem._tasks.duplicates import candidates, groups

QUESTIONS = """id,question
1,How can I learn to cook?
2,Are there cheap flights from Rome to Oslo?
3,
4,How do I learn cooking?
5,Are there cheap flights from Oslo to Rome?
6,how can I  learn to COOK?
7,
"""


def records(printed):
    return [json.loads(line) for line in printed.splitlines()]


def test_candidates_are_the_nearest_that_are_near_enough():
    def on_a_circle(degrees, **_):
        return torch.view_as_real(torch.tensor([1j ** (int(angle) / 90) for angle in degrees]))

    embedder = SimpleNamespace(encode=on_a_circle)
    texts = ["0", "10", "25", "90"]
    assert list(candidates(embedder, texts, None, neighbours=1, min_similarity=0.7)) == [(0, 1), (1, 2)]
    assert list(candidates(embedder, texts, None, neighbours=9, min_similarity=0.7)) == [(0, 1), (0, 2), (1, 2)]
    assert candidates(embedder, ["60"], texts, neighbours=1, min_similarity=0) == {(0, 3): pytest.approx(0.75**0.5)}


def test_one_verdict_does_not_join_groups_that_others_keep_apart():
    scores = {(0, 1): 0.9, (2, 3): 0.9, (1, 2): 0.6}
    assert groups(5, scores, 0.5) == [0, 0, 0, 0, 4]
    assert groups(5, scores | {(0, 3): 0.1}, 0.5) == [0, 0, 2, 2, 4]


@given(st.lists(st.integers(0, 3), max_size=12))
def test_verdicts_that_agree_give_their_groups(kinds):
    scores = {(a, b): float(kinds[a] == kinds[b]) for b in range(len(kinds)) for a in range(b)}
    assert groups(len(kinds), scores, 0.5) == list(map(kinds.index, kinds))


@pytest.mark.download
def test_a_list_is_grouped_by_meaning(framesem):
    Path("list.csv").write_text(QUESTIONS)
    rows = records(framesem("dedupe", "list.csv", "--json"))
    assert [(row["id"], row["group"], row["group_size"]) for row in rows] == [
        *(("1", 1, 3), ("2", 2, 1), ("3", 3, 1), ("4", 1, 3), ("5", 4, 1), ("6", 1, 3), ("7", 5, 1))
    ]
    assert rows[3]["duplicate_of"] == rows[0]["question"] and 0.5 < rows[3]["score"] < rows[5]["score"] == 1


@pytest.mark.download
def test_rows_are_looked_up_in_another_list(framesem):
    Path("list.csv").write_text(QUESTIONS + "8,a,b\n")
    Path("faq.csv").write_text("Question,Answer\nWhy is the sky blue?,Air.\nHow can I learn to cook?,Practise.\n")
    rows = records(framesem("dedupe", "list.csv", "--against", "faq.csv", "--json", "--keep-going"))
    assert [row["match_Answer"] for row in rows[:7]] == ["Practise.", None, None, "Practise.", None, "Practise.", None]
    assert "row 9" in rows[7]["error"] and "with a match: 3" in framesem.stderr
