import re

import pytest

from frame_parsing.lexicon.definitions import definition_table
from frame_parsing.lexicon.lemmas import Lemmatizer, lemma_rule
from frame_parsing.lexicon.lexicon import Lexicon
from maintenance.rebuild_lexicon import clean_definition
from modeling_frames.errors import InputError

LEXICON = Lexicon.load()


def test_it_holds_all_of_framenet_1_7():
    assert [len(part) for part in (LEXICON.frames, LEXICON.roles, LEXICON.units, LEXICON.relations)] == [
        1221,
        11428,
        13572,
        2070,
    ]
    assert definition_table().shape == (len(LEXICON.definitions), 128)
    assert not [text for text in LEXICON.definitions if not text or re.search(r"</?\w+[ >]", text)]


def test_copies_of_one_file_are_read_once_and_another_file_is_not_mistaken_for_them(tmp_path):
    LEXICON.save(file := tmp_path / "lexicon.json.gz")
    assert Lexicon.load(file) is Lexicon.load(file)
    Lexicon({"version": 1, "frames": [{"name": "Own", "roles": [], "units": []}]}).save(file)
    assert Lexicon.load(file).frames == ["Own"]


def test_roles_and_relations():
    buy, getting = LEXICON.frame_id("Commerce_buy"), LEXICON.frame_id("Getting")
    assert LEXICON.roles[LEXICON.role_id(buy, "Buyer")].core_type == "Core"
    (relation,) = (r for r in LEXICON.relations if (r.kind, r.parent, r.child) == ("Inheritance", getting, buy))
    assert (LEXICON.role_id(getting, "Recipient"), LEXICON.role_id(buy, "Buyer")) in relation.roles
    with pytest.raises(InputError, match="Did you mean Buyer"):
        LEXICON.role_id(buy, "buyers")


def test_inflections_and_phrases():
    assert "buy.v" in {LEXICON.units[unit].name for unit in LEXICON.spellings["bought",]}
    assert (1, 3) in LEXICON.find_phrases(["we", "gave", "it", "up"])
    assert (0, 1) in LEXICON.find_phrases(["nuclear", "weapons"])
    assert (0, 2) not in LEXICON.find_phrases(["nuclear", "and", "weapons"])


def test_definitions_lose_their_markup_and_examples():
    markup = (
        '<def-root>A <fen>Cook</fen> bakes &amp; waits.\n<ex><fex name="Cook">Al</fex> <t>baked</t>.</ex></def-root>'
    )
    assert clean_definition(markup) == "A Cook bakes & waits."


def test_lemmas_come_from_the_first_rule_that_fits_and_the_lexicon():
    rules = [lemma_rule("Cities", "city"), lemma_rule("Paris", "Paris"), lemma_rule("dog", "dog")]
    lemma = Lemmatizer(rules, LEXICON).lemma
    assert [lemma("Zombies", "X", 2), lemma("Puppies", "NOUN", 0, 2), lemma("Rome", "PROPN", 0, 1)] == [
        "zombies",
        "puppy",
        "Rome",
    ]
    assert lemma("swam", "VERB", 2) == "swim"
