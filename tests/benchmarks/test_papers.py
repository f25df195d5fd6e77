"""The command that reruns the papers' tables."""

import json

import numpy as np
import pytest
from datasets import Dataset

import tiny
from benchmarks.papers import data
from benchmarks.papers.__main__ import main
from benchmarks.papers.report import smallest_gain
from benchmarks.papers.tables import FMSR_VARIANTS, MCTEST, QQP, SSMRC_VARIANTS, TABLES
from benchmarks.papers.training import Experiment, score


def test_a_branchs_effect_is_what_varies_between_rows():
    logits = np.array([[3.0, 0, 0], [0, 1, 0]])
    both = {"validation": logits, "test": logits}
    labels = dict.fromkeys(both, np.array([0, 1]))
    # Less its mean, the branch gives the first class +2 and then -2. Without it, the second row would be wrong.
    scores = score(both, labels, dict.fromkeys(both, np.array([[9.0, 5, 5], [5, 5, 5]])))
    assert scores == {
        "validation": 1,
        "test": 1,
        "logit_spread": 2,
        "logit_shift": 2,
        "answers_changed": 0.5,
        "test_without_branch": 0.5,
    }


def test_the_smallest_gain_follows_the_t_table():
    assert smallest_gain([[1, 2, 3], [5, 6, 7]]) == pytest.approx((2.776 + 0.941) * (2 / 3) ** 0.5, abs=1e-3)


def test_every_row_of_every_table_is_a_variant():
    for table in TABLES.values():
        assert table.rows.keys() <= (SSMRC_VARIANTS.keys() if table.task == MCTEST else {*FMSR_VARIANTS, "frame-gbdt"})


def test_the_hubs_qqp_is_split_eight_to_one_to_one(monkeypatch):
    rows = Dataset.from_dict({"question1": list(map(str, range(50))), "question2": ["b"] * 50, "label": [0, 1] * 25})
    monkeypatch.setattr(data, "load_dataset", lambda *_, **__: rows)
    splits = data.load_rows(QQP, None)
    assert list(map(len, splits.values())) == [40, 5, 5]
    assert len({row["text"] for rows in splits.values() for row in rows}) == 50


def test_a_table_trains_the_branch_and_repeats_only_runs_on_other_inputs(
    tmp_path, tiny_parser_folder, monkeypatch, capsys
):
    tiny.save_classifier(tmp_path / "encoder")
    (folder := tmp_path / "qqp").mkdir()
    rows = [{"question1": a or "we", "question2": b, "label": at % 2} for at, (a, b) in enumerate(tiny.PAIRS * 2)]
    for split in ("train", "validation", "test"):
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    flags = {"data": folder, "encoder": tmp_path / "encoder", "parser": tiny_parser_folder, "results": tmp_path / "out"}
    command = ["fmsr-table-6", "--seeds=2", "--definitions=bundled", *(f"--{k}={v}" for k, v in flags.items())]

    main(command)
    printed = capsys.readouterr().out
    (run,) = (json.loads(file.read_bytes()) for file in tmp_path.glob("out/*/fmsr-2.json"))
    assert "| 90.1 |" in printed and run["branch_weight_change"] > 0 and run["logit_shift"] > 0

    monkeypatch.delattr(Experiment, "run")
    main(command)
    assert capsys.readouterr().out == printed
    (folder / "test.jsonl").write_text("\n".join(map(json.dumps, rows[1:])))
    with pytest.raises(AttributeError, match="run"):
        main(command)
