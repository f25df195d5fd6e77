"""The bundled parser's events on plain sentences, as the manual describes them."""

import pytest

pytestmark = pytest.mark.slow


def event_of(parser, marked):
    """The event of the word after the asterisk."""
    events = parser.parse(marked.replace("*", "")).events
    (event,) = (event for event in events if event.target[0][0] == marked.index("*"))
    return event


@pytest.mark.parametrize(
    ("text", "agent", "patient"),
    [
        ("The council *closed the bridge.", "The council", "the bridge"),
        ("The bridge was *closed by the council.", "the council", "The bridge"),
        ("The window *broke.", None, "The window"),
        ("She *came to the office.", "She", None),
        ("The guard *blocked the door.", "The guard", "the door"),
        ("The key *opened the door.", "The key", "the door"),
        ("The police *surrounded the house.", "The police", "the house"),
        ("Prices *rose 5%.", None, "Prices"),
        ("We *moved to Leeds.", "We", None),
        ("The company *moved to Leeds.", "The company", None),
        ("They *flew to Oslo.", "They", None),
        ("My sister *returned to the hotel.", "My sister", None),
        ("The ball *moved to the left.", None, "The ball"),
        ("We were *moved to another room.", None, "We"),
        ("She *slipped on the ice.", None, "She"),
        ("The filter *blocks or delays mail.", "The filter", "mail"),
        ("She *smiled and opened the door.", "She", None),
        ("Ann *paid the plumber.", "Ann", "the plumber"),
        ("We *looked at the report.", "We", "the report"),
        ("I met the woman who *wrote the book.", "the woman", "the book"),
        ("Bo opened the door and *greeted us.", "Bo", "us"),
        ("*Cancel my order.", None, "my order"),
        ("Did you *send the invoice?", "you", "the invoice"),
        ("The intern *zorbled the spreadsheet.", "The intern", "the spreadsheet"),
    ],
)
def test_agent_and_patient(bundled_parser, text, agent, patient):
    event = event_of(bundled_parser, text)
    assert (event.agent, event.patient) == (agent, patient)
    spans = event.agent_span, event.patient_span
    assert [span and text.replace("*", "")[slice(*span)] for span in spans] == [agent, patient]


@pytest.mark.parametrize(
    ("text", "negated", "modal"),
    [
        ("They won't *pay the bill.", True, "will"),
        ("They may *pay the bill.", False, "may"),
        ("They never *paid the bill.", True, None),
        ("Nobody *paid the bill.", True, None),
        ("They *paid no rent.", True, None),
        ("They left without *paying the bill.", True, None),
        ("They *left without paying the bill.", False, None),
        ("They refused to *pay the bill.", True, None),
        ("They *refused to pay the bill.", False, None),
        ("They never fail to *pay the bill.", False, None),
        ("They did not manage to *pay the bill.", True, None),
        ("They did not call or *write.", True, None),
        ("They not only *paid the bill but left a tip.", False, None),
        ("They *said that nobody paid.", False, None),
        ("It *is not cheap.", True, None),
    ],
)
def test_whether_it_happened(bundled_parser, text, negated, modal):
    event = event_of(bundled_parser, text)
    assert (event.negated, event.modal) == (negated, modal)


@pytest.mark.parametrize(
    ("one", "other", "roles"),
    [
        ("Ann *sold a car to Bo.", "Bo *bought a car from Ann.", ("Seller", "Goods", "Buyer")),
        ("Ann *lent a car to Bo.", "Bo *borrowed a car from Ann.", ("Lender", "Theme", "Borrower")),
        ("Ann *taught French to Bo.", "Bo *learned French from Ann.", ("Teacher", "Subject", "Student")),
        ("Ann *gave a book to Bo.", "Bo *received a book from Ann.", ("Donor", "Theme", "Recipient")),
        ("Ann *charged Bo ten dollars.", "Bo *paid Ann ten dollars.", ("Seller", "Money", "Buyer")),
        ("Ann *rented a flat to Bo.", "Bo *rented a flat from Ann.", ("Lessor", "Goods", "Lessee")),
    ],
)
def test_both_sides_of_an_exchange_have_the_same_roles(bundled_parser, one, other, roles):
    for text in (one, other):
        found = {argument.role: argument.text.split()[-1] for argument in event_of(bundled_parser, text).arguments}
        assert (set(found), found[roles[0]], found[roles[2]]) == (set(roles), "Ann", "Bo")


def test_a_stranded_preposition_fills_no_role(bundled_parser):
    annotation = bundled_parser.parse("The bill was paid for.")
    fillers = [element.text for frame in annotation.frames for element in frame.elements]
    fillers += [argument.text for event in annotation.events for argument in event.arguments]
    assert set(fillers) == {"The bill"}
