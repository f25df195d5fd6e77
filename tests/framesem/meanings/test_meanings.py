import json
import subprocess
import sys

import pytest

from framesem import InputError, lookup


def names(found):
    return [entry["frame"] for entry in found.frames], [entry["roleset"] for entry in found.rolesets]


def test_a_frame_has_its_definition_roles_words_and_relatives():
    (frame,) = lookup("Commerce_buy").frames
    assert "taking the perspective of the Buyer" in frame["definition"]
    assert [(role["role"], role["core_type"]) for role in frame["roles"][:2]] == [("Buyer", "Core"), ("Goods", "Core")]
    assert "purchase.v" in frame["lexical_units"] and "Commerce_sell" in frame["related"]


def test_a_roleset_has_its_roles_and_their_elements():
    (roleset,) = lookup("buy.01").rolesets
    assert roleset["definition"] == "purchase"
    assert roleset["roles"][0] == {"label": "ARG0", "name": "buyer", "elements": {"Commerce_buy": "Buyer"}}


def test_a_role_is_defined_by_each_of_its_frames():
    definition = "The Cognizer chooses the Chosen out of the Possibilities."
    own = {"frame": "Choosing", "role": "Cognizer", "core_type": "Core", "definition": definition}
    assert lookup("Choosing.Cognizer").roles == [own]
    assert own in (everywhere := lookup("Cognizer").roles) and len(everywhere) > 40
    assert not any(role["definition"].endswith(":") for role in everywhere)
    assert "time" in lookup("argm-tmp").roles[0]["definition"]


@pytest.mark.parametrize(
    ("word", "frame", "roleset"),
    [
        ("buy", "Commerce_buy", "buy.01"),
        ("Bought", "Commerce_buy", "buy.01"),
        ("gave  up", "Surrendering_possession", "give_up.08"),
        ("give up.v", "Surrendering_possession", "give_up.08"),
        ("killing", "Killing", "kill.01"),
    ],
)
def test_a_word_in_any_form(word, frame, roleset):
    frames, rolesets = names(lookup(word))
    assert frame in frames and roleset in rolesets


@pytest.mark.parametrize(("word", "lemma"), [("blogged", "blog"), ("googling", "google"), ("blogs", "blog")])
def test_a_word_that_only_propbank_has(word, lemma):
    assert names(lookup(word)) == ([], names(lookup(lemma))[1])


def test_capitals_and_parts_of_speech_narrow_the_answer():
    assert names(lookup("Killing")) == (["Killing"], [])
    assert names(lookup("commerce buy")) == (["Commerce_buy"], [])
    assert "Text" in names(lookup("book.n"))[0] and "Text" not in names(lookup("book.v"))[0]


@pytest.mark.parametrize(
    ("name", "hint"),
    [("Comerce_buy", "Commerce_buy"), ("Choosing.Cogniser", "Choosing.Cognizer"), ("buy.99", "buy.0"), ("", "word ''")],
)
def test_an_unknown_name_gets_the_nearest(name, hint):
    with pytest.raises(InputError, match=hint):
        lookup(name)


def test_the_command_prints_what_python_gives(framesem, monkeypatch):
    assert json.loads(framesem("lookup", "give", "up", "--json")) == lookup("give up").to_dict()
    monkeypatch.setenv("COLUMNS", "100")
    assert framesem("lookup", "bought") == f"{lookup('bought')}\n"
    assert "  buy.01  purchase (ARG0 buyer; ARG1 thing bought;" in framesem("lookup", "bought")
    assert "  ARG2  seller" in framesem("lookup", "buy.01")
    assert "Core roles\n  Cognizer       The Cognizer chooses" in framesem("lookup", "Choosing")
    assert len(framesem("lookup", "Time").splitlines()) < 40


def test_it_needs_no_torch():
    code = "import sys; sys.modules['torch'] = None; import framesem.__main__"
    assert "Commerce_buy" in subprocess.check_output([sys.executable, "-c", code, "lookup", "buy"], text=True)
