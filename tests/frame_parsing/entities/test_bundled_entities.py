"""What the bundled parser links, on texts that were not trained on."""

import pytest

from frame_parsing.entities.entity_linking import link_mentions
from frame_parsing.entities.entity_mentions import TextMentions

NEWS = (
    'Halden Foods Inc closed a bakery on Monday. The company said it had lost money. "We had no choice," said Ann '
    "Moss, the chief executive. She added that Halden would keep its other sites."
)


def mentions_of(annotation):
    return {one.name: [annotation.text[slice(*span)] for span in one.mentions] for one in annotation.entities}


def test_pronouns_descriptions_appositions_and_short_names_are_linked(bundled_parser):
    assert mentions_of(bundled_parser.parse(NEWS, layers="entities")) == {
        "Halden Foods Inc": ["Halden Foods Inc", "The company", "it", "We", "Halden", "its"],
        "Ann Moss": ["Ann Moss", "the chief executive", "She"],
    }


@pytest.mark.parametrize(
    ("text", "name", "pronoun"),
    [
        ("Mary Lind met John Beck. He was late.", "John Beck", "He"),
        ("John Beck met Mary Lind. She was late.", "Mary Lind", "She"),
        ("Gemma Price met Luis Ortega. Ortega sat down. Price said that he was late.", "Luis Ortega", "he"),
        ('"I paid the bill," said Tom Beck.', "Tom Beck", "I"),
        ("Hi Tom,\n\nI paid the bill.\n\nBest regards,\nPriya Nair", "Priya Nair", "I"),
        ("Ann: The bill came.\nTom: I paid.\nAnn: Good.", "Tom", "I"),
    ],
)
def test_a_pronoun_goes_by_gender_and_by_speaker(bundled_parser, text, name, pronoun):
    assert pronoun in mentions_of(bundled_parser.parse(text, layers="entities"))[name]


def test_a_name_is_linked_however_far_back_it_is(bundled_parser):
    text = f"Halden Foods Inc was founded in 1990. {'Rain fell on the hills and the fields. ' * 40}Halden closed."
    assert mentions_of(bundled_parser.parse(text, layers="entities"))["Halden Foods Inc"][-1] == "Halden"


def test_a_place_is_not_the_body_that_is_named_after_it(bundled_parser):
    text = "The Bank of England wrote to Leeds City Council. Leeds is the largest city in the north of England."
    assert bundled_parser.parse(text).entities == ()


def linked(bundled_parser, text, antecedents):
    annotation = bundled_parser.parse(text, layers="syntax")
    entities = link_mentions(TextMentions(annotation), antecedents, threshold=0.5)
    return [[text[slice(*span)] for span in entity.mentions] for entity in entities]


@pytest.mark.parametrize("text", ["Australia won. South Australia lost.", "The pallet came. Both pallets left."])
def test_a_region_is_not_its_country_nor_one_thing_several(bundled_parser, text):
    assert linked(bundled_parser, text, [[], [(0, 1.0)]]) == []


def test_doubt_is_measured_over_whole_entities(bundled_parser):
    text, same = "Ann Moss came. Moss sat. Eve Lind left. She waved.", [[], [(0, 0.9)], []]
    assert linked(bundled_parser, text, [*same, [(2, 0.4), (0, 0.3), (1, 0.3)]]) == [["Ann Moss", "Moss", "She"]]
    assert linked(bundled_parser, text, [*same, [(2, 0.4), (0, 0.2), (1, 0.2)]]) == [["Ann Moss", "Moss"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Moss came. Moss sat. Tom Moss left.", ["Ann Moss", "Moss"]),
        ("He came. Moss sat. She left.", ["He", "Moss"]),
    ],
)
def test_a_chain_does_not_join_two_names_or_two_genders(bundled_parser, text, expected):
    assert linked(bundled_parser, text, [[], [(0, 1.0)], [(1, 1.0)]]) == [expected]
