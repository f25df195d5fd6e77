"""A stored result is found only by the inputs that it was run on."""

import pytest

from benchmarks.runs import inputs_key


def test_a_key_follows_the_content_of_the_data_and_the_recipe(tmp_path):
    keys = []
    for folder, rows, recipe in [("a", "1", "x"), ("b", "1", "x"), ("c", "2", "x"), ("d", "1", "y")]:
        (data := tmp_path / folder).mkdir()
        (data / "train.csv").write_text(rows)
        keys.append(inputs_key(data, recipe))
    assert keys[0] == keys[1] and len(set(keys)) == 3


def test_missing_data_has_no_key(tmp_path):
    with pytest.raises(SystemExit, match="There is no file"):
        inputs_key(tmp_path / "missing")
