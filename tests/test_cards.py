"""The bundled models' cards are what `maintenance/write_cards.py` would write today."""

import re
import runpy
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

from framesem import load_pipeline
from framesem.hub.cards import make_card, widget
from framesem.models.bundled import bundled_card, bundled_names

bundled_facts = runpy.run_path(str(Path(__file__).parents[1] / "maintenance/write_cards.py"))["bundled_facts"]


def scores_within(margin, value):
    if isinstance(value, dict):
        return {key: scores_within(margin, item) for key, item in value.items()}
    if isinstance(value, list):
        return [scores_within(margin, item) for item in value]
    return pytest.approx(value, abs=margin) if isinstance(value, float) else value


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(bundled_names()) - {"checker"}))
def test_a_card_is_not_stale(name):
    pipeline, facts, stored = load_pipeline(name, device="cpu"), bundled_facts(name), bundled_card(name).read_text()
    examples = ModelCard(stored).data.get("widget")
    # Another processor may round the last digit the other way.
    assert examples == scores_within(0.002, widget(pipeline))
    assert stored == str(make_card(pipeline, facts, examples))

    stated = {float(figure) for figure in re.findall(r"\d+\.\d+", facts.sections["results"])}
    assert {round(100 * result.value, 2) for result in facts.results} <= stated
