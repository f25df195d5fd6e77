import pytest

from frame_parsing.formats.conll05 import to_conll05
from framesem import Annotation, InputError

TEXT = "Ann, Bo said, gave it up. Yes."
SAID = {
    "target": [[8, 12]],
    "lemma": "say",
    "arguments": [{"label": "ARG1", "pieces": [[0, 3], [14, 24]]}, {"label": "ARG0", "start": 5, "end": 7}],
}
GAVE_UP = {
    "target": [[14, 18], [22, 24]],
    "lemma": "give up",
    "arguments": [{"label": "R-ARG0", "start": 0, "end": 3}, {"label": "ARGM-TMP", "start": 19, "end": 21}],
}


def columns(*events):
    return to_conll05(Annotation.from_dict({"text": TEXT, "sentences": [[0, 25], [26, 30]], "events": list(events)}))


def test_a_column_for_each_predicate_in_order():
    assert [line.split("\t") for line in columns(GAVE_UP, SAID).splitlines()] == [
        ["-", "(A1*)", "(R-A0*)"],
        ["-", "*", "*"],
        ["-", "(A0*)", "*"],
        ["say", "(V*)", "*"],
        ["-", "*", "*"],
        ["give", "(C-A1*", "(V*)"],
        ["-", "*", "(AM-TMP*)"],
        ["-", "*)", "(C-V*)"],
        ["-", "*", "*"],
        [""],
        ["-"],
        ["-"],
        [""],
    ]


def test_brackets_never_nest():
    written = columns(GAVE_UP | {"arguments": [{"label": "ARG1", "start": 19, "end": 25}]})
    assert [line.split("\t")[1] for line in written.splitlines()[5:9]] == ["(V*)", "(A1*", "*", "*)"]


def test_two_predicates_on_one_word_are_refused():
    with pytest.raises(InputError, match="'said' needs a word of its own"):
        columns(SAID, SAID)


def test_purpose_has_the_tasks_label_and_a_particle_joins_its_verb():
    event = {"target": [[0, 4], [5, 7]], "lemma": "give up", "arguments": [{"label": "ARGM-PRP", "pieces": [[8, 14]]}]}
    written = to_conll05(Annotation.from_dict({"text": "Give up to win", "events": [event]}))
    assert written == "give\t(V*\n-\t*)\n-\t(AM-PNC*\n-\t*)\n\n"
