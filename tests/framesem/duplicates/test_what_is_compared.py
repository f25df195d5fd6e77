"""Greetings, templates and long texts."""

import pytest

from framesem import load_pipeline
from framesem.duplicates.courtesies import without_courtesies
from framesem.duplicates.embedding import load_embedder
from framesem.duplicates.entries import DedupeRow
from framesem.duplicates.finder import DuplicateFinder
from framesem.duplicates.scorer import DuplicateScorer

TICKET = "I ordered a blue kettle from your website last Tuesday and it still has not arrived at my home in Leeds."
TEMPLATE = "Our records show that this form was sent by a customer who has banked with us for many years now. " * 9
# Each sentence beside a rewording of it.
STORY = [
    ("I bought a washing machine from your shop in March.", "In March I purchased a washing machine at your store."),
    ("It was delivered two weeks late.", "The delivery came a fortnight late."),
    ("The men who installed it scratched the kitchen floor.", "The kitchen floor was scratched by the installers."),
    ("For the first month it worked well.", "It worked fine during the first month."),
    ("Then the drum began to make a loud grinding noise.", "After that, the drum started grinding loudly."),
    ("I called your helpline and waited for an hour.", "I phoned your helpline. I had to wait for an hour."),
    ("An engineer came in May and replaced the belt.", "In May the belt was replaced by an engineer."),
    ("The noise came back within three days.", "Within three days the noise had returned."),
    ("Last week the door would not open after a wash.", "After a wash last week, the door refused to open."),
    ("My clothes were trapped inside for two days.", "For two days my clothes were stuck inside."),
    ("When we forced the door, water flooded the kitchen.", "Water flooded the kitchen when we forced the door open."),
    ("My neighbour downstairs now has a stain on her ceiling.", "There is now a stain on my neighbour's ceiling."),
    ("I have three children and need to wash every day.", "With three kids, I have to do laundry daily."),
    ("The launderette costs me twenty pounds a week.", "I am spending twenty pounds a week at the launderette."),
    ("I have sent two emails and had no reply to either.", "Neither of the two emails that I sent was answered."),
    ("Your website says that the warranty lasts two years.", "According to your website, the warranty is two years."),
    ("I still have the receipt and the original packaging.", "I have kept the original packaging and the receipt."),
    ("I took photographs of all the damage.", "I have photographed all of the damage."),
    ("A friend of mine had the same trouble with this model.", "This model gave a friend of mine the same trouble."),
    ("I have been a loyal customer for over ten years.", "For more than ten years I have been a loyal customer."),
    ("I am at home on most weekday mornings.", "On most weekday mornings I am home."),
    ("The best way to reach me is by telephone.", "Telephone is the best way to contact me."),
]
TOLD, RETOLD = (" ".join(side) for side in zip(*STORY, strict=True))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Hi. ", " Thanks!"),
        ("Hello support team, I hope you are well. ", " Many thanks in advance for your help, Jo"),
        ("Dear Mr. Okafor,\n\n", "\n\nKind regards,\nAnn B. Lee\nHead of Sales, Acme Ltd\nTel: +44 20 7946 0000"),
        ("good morning! ", " cheers, sam"),
        ("Hey guys - ", " Any help would be appreciated. Sent from my iPhone"),
        ("hi ", " thanks"),
        ("Hi team\n", " I look forward to hearing from you.\nBest,\nRaj"),
        ("To whom it may concern: ", " Thank you :)"),
        ("hi sam - ", "\n\nBR,\nJohn\nM: 07700 900123\nwww.acme.example"),
        ("Hi all: ", "\nRegards\nAnn Lee (she/her)\n12 High Street, Leeds LS1 4AB"),
        ("Morning! ", "\n\nGet Outlook for iOS"),
    ],
)
def test_greetings_and_sign_offs_are_removed(before, after):
    assert without_courtesies(before + TICKET + after) == TICKET


@pytest.mark.parametrize(
    "text",
    [
        "Hi. Thanks!",
        "How do you say thank you?",
        "Translate: good morning",
        'She wrote "no, thanks"',
        "Morning flights are full, evening ones too.",
        "We got the form. Thanks. Refund.",
        "We got the form. Thank you.\nTopic: Billing",
        "It came. Thanks, but the lid is missing.",
        "It came. Thanks! PLEASE CANCEL",
        "how do you say thank you",
        "what is the French for thanks",
        "Which is better, morning or evening",
    ],
)
def test_nothing_else_is_removed(text):
    assert without_courtesies(text) == text


@pytest.fixture(scope="module")
def models():
    return load_embedder(), DuplicateScorer.of(load_pipeline("fmsr-same"), None)


def groups(models, *texts, **options):
    rows = [DedupeRow(text, place) for place, text in enumerate(texts)]
    results = DuplicateFinder(*models, **options).group(rows).results
    assert not any("truncated" in result for result in results)
    return [result["group"] for result in results]


@pytest.mark.slow
def test_a_courtesy_or_a_remark_makes_no_new_ticket(models):
    texts = [TICKET, f"{TICKET} Thanks!", f"Hi. {TICKET}", f"{TICKET} Any ideas?", f"Quick one for you. {TICKET}"]
    assert groups(models, *texts) == [1] * 5
    assert groups(models, f"hi {TICKET[:-1]}", f"{TICKET[:-1]} thanks", f"{TICKET[:-1]} asap please") == [1] * 3
    signed = f"Hi Sam, {TICKET} Thanks, Joanna"
    assert groups(models, signed, signed.upper()) == [1, 1]


@pytest.mark.slow
def test_a_signature_needs_no_sign_off_but_must_name_a_person(models):
    endings = ["", "\n\nTom", " - Aisha Bello", "\n--\nPat Murphy\nBuyer | Acme Inc.\n+1 555 010 4477", "\nWrong Size"]
    assert groups(models, *(TICKET + ending for ending in endings)) == [1, 1, 1, 1, 2]


@pytest.mark.slow
def test_a_retold_story_is_no_duplicate_if_it_asks_for_something_else(models):
    told, retold = (" ".join(side) for side in zip(*STORY[8:16], strict=True))
    refund = f"{told} Please give me a full refund."
    for request, group in [("I would like all my money back.", 1), ("Send an engineer.", 2), ("What now?", 1)]:
        assert groups(models, refund, f"{retold} {request}") == [1, group]


@pytest.mark.slow
def test_a_word_added_to_a_long_text_is_read_in_its_sentence(models):
    changed = (TOLD.replace("The noise came", f"The noise {words}") for words in ("then came", "never came"))
    assert groups(models, TOLD, *changed) == [1, 1, 2]


@pytest.mark.slow
def test_neither_a_template_nor_unknown_tokens_make_a_group(models):
    endings = [
        "How do I reset my PIN?",
        "Why was I charged twice?",
        "How can I reset my PIN? Thanks!",
        "",
        "Yes.",
        "No.",
    ]
    found = groups(models, *(TEMPLATE + ending for ending in endings), "😡", "😭", "😡")
    assert found[0] == found[2] and len({*found[:2], found[3], *found[6:]}) == 5 and found[4] != found[5]


@pytest.mark.slow
def test_the_nearest_text_is_found_behind_a_long_template(models):
    endings = ["Where is my parcel?", "Is there a dark mode?", "How do I reset my PIN?", "How can I reset my PIN?"]
    assert groups(models, *(TEMPLATE + ending for ending in endings), neighbours=1) == [1, 2, 3, 3]


@pytest.mark.slow
def test_long_texts_are_judged_by_their_parts(models):
    refund, repair = " Please give me a full refund.", " Please send an engineer."
    assert groups(models, TOLD + refund, RETOLD + " I would like all my money back.", RETOLD + repair) == [1, 1, 2]


@pytest.mark.slow
def test_the_matcher_reads_little_of_very_long_texts(models):
    asked = []
    scorer = DuplicateScorer(lambda pairs: asked.extend(pairs) or models[1].ask(pairs), "duplicate", is_symmetric=True)
    assert groups((models[0], scorer), *(" ".join([text] * 5) for text in (TOLD, RETOLD))) == [1, 1]
    assert sum(len(one + other) for one, other in asked) < 2000


@pytest.mark.parametrize(
    "template",
    [
        "Hello Kitty {}, is it in stock?",
        "Cancel this one please. Thanks, Order {}",
        "Where is my parcel?\nRegards,\nAnn Lee\nInvoice no. {}",
    ],
)
def test_a_product_or_a_reference_is_no_courtesy(template):
    detail = "Lunchbox" if "Kitty" in template else "123-456-7890"
    assert detail in without_courtesies(template.format(detail))
