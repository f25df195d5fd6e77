from dataclasses import replace

import pytest

import tiny
from framesem import FMSRPipeline

SOLD = tiny.annotation(
    "Ann sold Bo a car at home",
    ("Commerce_sell", "sold", {"Seller": "Ann", "Buyer": "Bo", "Goods": "a car", "Place": "at home"}),
    ("Vehicle", "car", {}),
)


def bought(buyer, goods, seller):
    roles = {"Buyer": buyer, "Goods": goods, "Seller": seller}
    return tiny.annotation(f"{buyer} bought {goods} from {seller}", ("Commerce_buy", "bought", roles))


def pipeline(device="cpu", symmetric=False, **settings):
    processor = tiny.processor()
    processor.symmetric = symmetric
    return FMSRPipeline(model=tiny.fmsr(grounded=True, **settings), processor=processor, device=device)


@pytest.mark.parametrize(
    ("other", "verdicts"),
    [
        (bought("Bo", "a car", "Ann"), ["agree", "agree", "agree", "alone"]),
        (bought("Ann", "a car", "Bo"), ["swapped", "swapped", "agree", "alone"]),
        (bought("Cy", "a cake", "Ann"), ["agree", "differ", "differ", "alone"]),
    ],
)
def test_related_frames_are_aligned_role_by_role(other, verdicts):
    sale, vehicle = pipeline()({"text": SOLD, "text_pair": other}, explain=True)["explanation"]["frames"]
    assert (sale["first"]["frame"], sale["second"]["frame"], vehicle["second"]) == (
        "Commerce_sell",
        "Commerce_buy",
        None,
    )
    assert [role["fillers"] for role in sale["roles"]] == verdicts
    assert all(role["first"]["role"] == role["second"]["role"] for role in sale["roles"][:3])


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("batch_size", [1, 2])
def test_a_weight_is_what_the_score_loses_without_that_frame(device, symmetric, batch_size):
    match, other = pipeline(device, symmetric), bought("Bo", "it", "Ann")
    ranked, _ = match([{"text": SOLD, "text_pair": other}] * 2, explain=True, top_k=None, batch_size=batch_size)
    without = match({"text": replace(SOLD, frames=SOLD.frames[1:]), "text_pair": other}, top_k=None)
    for result in ranked:
        loss = result["score"] - next(row["score"] for row in without if row["label"] == result["label"])
        assert result["explanation"]["frames"][0]["first"]["weight"] == pytest.approx(loss, abs=1e-4)
    assert max(abs(result["explanation"]["frames"][0]["first"]["weight"]) for result in ranked) > 1e-3


def test_a_frame_that_the_model_does_not_read_is_not_shown():
    (result,) = pipeline(max_structures=1)([{"text": SOLD}], explain=True)
    assert [row["first"]["frame"] for row in result["explanation"]["frames"]] == ["Commerce_sell"]


def test_weights_count_the_frames_that_only_the_comparison_of_events_reads():
    roles = {"Seller": "Ann", "Buyer": "Bo"}
    frames = ("Statement", "said", {"Speaker": "Cy", "Message": "Ann sold Bo a car"}), ("Commerce_sell", "sold", roles)
    said, other = (
        replace(one, layers=("frames", "events"))
        for one in (tiny.annotation("Cy said Ann sold Bo a car", *frames), bought("Ann", "it", "Bo"))
    )
    match = pipeline(max_structures=1, compare_events=True, both_orders=True, event_size=4)
    match.model.fmsr.event_comparison.findings.weight.data /= 10
    ranked = match({"text": said, "text_pair": other}, explain=True, top_k=None, function_to_apply="none")
    without = match({"text": said, "text_pair": replace(other, frames=())}, top_k=None, function_to_apply="none")
    for result in ranked:
        loss = result["score"] - next(row["score"] for row in without if row["label"] == result["label"])
        assert result["explanation"]["frames"][1]["second"]["weight"] == pytest.approx(loss, abs=1e-3)
