import pytest

from modeling_frames.label_names import label_order


@pytest.mark.parametrize(
    ("own", "wanted", "order"),
    [
        (["not_duplicate", "duplicate"], ["Duplicate", "Not duplicate"], [1, 0]),
        (["duplicate", "not_duplicate"], ["no", "yes"], [1, 0]),
        (["LABEL_0", "LABEL_1"], ["spam", "ham"], [0, 1]),
        (["1", "2", "3"], ["3.0", "1", "2"], [2, 0, 1]),
        (["LABEL_0"], ["score"], [0]),
        (["a", "b"], ["a", "A"], None),
        (["a", "b"], ["a", "c"], None),
        (["a", "b", "c"], ["LABEL_0", "LABEL_1"], None),
    ],
)
def test_a_tasks_labels_are_found_among_a_models(own, wanted, order):
    assert label_order(own, wanted) == order


def test_numbers_for_named_classes_warn():
    with pytest.warns(UserWarning, match="read in the model's order"):
        assert label_order(["yes", "no"], ["0", "1"]) == [0, 1]
