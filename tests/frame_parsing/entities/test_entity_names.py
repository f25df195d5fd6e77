from dataclasses import replace

from frame_parsing.entities.entity_names import Names
from frame_parsing.records import Entity

# A sentence with one phrase in brackets, and that phrase's name.
PHRASES = {
    "[Halden Foods Inc., which employs 300 people,] closed the plant.": "Halden Foods Inc.",
    "The mill was sold [to Marsh & Sons Ltd] in May.": "Marsh & Sons Ltd",
    "It borrowed [from the Bank of England].": "Bank of England",
    "[Halden chief executive Ann Moss, 52,] resigned.": "Ann Moss",
    "[Former finance director Dr. Raj Patel, of Leeds,] left.": "Raj Patel",
    "[The company's founder, Maria de la Cruz,] left.": "Maria de la Cruz",
    "They met [Mr Moss and Prime Minister Jan van Dijk].": "Moss and Jan van Dijk",
    "[Northern Rail, a train operator based in Leeds,] was fined.": "Northern Rail",
    "It wrote [to the Financial Conduct Authority (FCA)].": "Financial Conduct Authority",
    "Police arrested [a 34-year-old man who lived nearby].": "a man",
    "It sold [40% of the shares].": "40% of the shares",
    "It closed [Warehouse 7].": "Warehouse 7",
    "[She] left.": "She",
    "Ann Moss, [who] founded it, left.": "Ann Moss",
    "She said [that the mill is a ruin].": "that the mill is a ruin",
}


def span_of(text, phrase):
    return text.index(phrase), text.index(phrase) + len(phrase)


def test_a_name_has_no_preposition_title_age_or_clause(bundled_parser):
    texts = [marked.replace("[", "").replace("]", "") for marked in PHRASES]
    annotations = bundled_parser.parse(texts, layers="syntax")
    spans = [(marked.index("["), marked.index("]") - 1) for marked in PHRASES]
    assert [Names(one).of(span) for one, span in zip(annotations, spans, strict=True)] == list(PHRASES.values())


def test_a_mention_takes_its_entitys_name_unless_that_is_a_pronoun(bundled_parser):
    text = "Ann Moss left. Tom and she met the buyer. My boss knew that I came."
    entities = (
        Entity("Ann Moss", (span_of(text, "Ann Moss"), span_of(text, "she"))),
        Entity("My", (span_of(text, "My"), span_of(text, "I"))),
    )
    names = Names(replace(bundled_parser.parse(text, layers="syntax"), entities=entities))
    assert [names.of(span_of(text, one)) for one in ("she", "Tom and she", "I")] == [
        "Ann Moss",
        "Tom and Ann Moss",
        "I",
    ]
    assert names.core(span_of(text, "Tom and she")) == span_of(text, "Tom and she")
