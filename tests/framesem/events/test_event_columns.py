"""The columns that rules derive, with the bundled parser. A star marks the verb of the row."""

import pytest

from framesem import event_table
from framesem.jobs.events import EventOptions, EventsJob


@pytest.fixture
def row(bundled_parser):
    def starred_row(marked, date="2024-03-06"):
        rows = EventsJob(bundled_parser)({"text": marked.replace("*", ""), "date": date})["events"]
        return next(found for found in rows if found["verb_start"] == marked.index("*"))

    return starred_row


@pytest.mark.parametrize(
    ("text", "status", "said_by"),
    [
        ("Acme *paid the fine.", "fact", None),
        ("It is false that Acme *paid the fine.", "denied", None),
        ("Acme allegedly *paid the minister.", "possible", None),
        ("His lawyer denied that Moss *took the money.", "denied", "His lawyer"),
        ("Acme did not deny that it *paid the minister.", "possible", None),
        ("If Acme *pays the fine, the case will end.", "possible", None),
        ("Acme agreed to *pay the fine.", "planned", None),
        ("Acme has dropped plans to *close the mill.", "denied", None),
        ("Acme is reportedly planning to *close the mill.", "possible", None),
        ("Did Acme *pay the fine?", "possible", None),
        ("Why did Acme *pay the fine?", "fact", None),
        ("Acme failed to *pay the fine.", "denied", None),
        ("Acme did not fail to *pay the fine.", "fact", None),
        ("Acme should have *paid the fine.", "denied", None),
        ("Nobody knew that Acme *paid the fine.", "fact", None),
        ("The minister dismissed reports that she *leaked the memo.", "denied", "The minister"),
        ("Prosecutors accused Moss of *stealing the money.", "possible", "Prosecutors"),
        ("Acme said it would *close the mill.", "planned", "Acme"),
        ("Acme will sell the mill and *close the shop.", "planned", None),
        ("I can confirm that we *paid the invoice.", "fact", "I"),
        ("Acme cancelled the *sale of the mill.", "denied", None),
        ("The *sale of the mill stopped the strike.", "fact", None),
        ("Acme went on to *buy the mill.", "fact", None),
        ("Acme said it was untrue that it had *paid the fine.", "denied", "Acme"),
        ("The board *meets on Friday.", "planned", None),
        ("Moss *took the money, according to the police.", "fact", "the police"),
        ("Moss, police said, *took the money.", "fact", "police"),
        ('"We *sold the mill. It was too old," said Ann Moss.', "fact", "Ann Moss"),
        ("Ann: Did you pay the bill?\nCy: Yes, I *paid the bill.\nAnn: Then I will close the ticket.", "fact", "Cy"),
    ],
)
def test_status_and_speaker(row, text, status, said_by):
    found = row(text)
    assert (found["status"], found["said_by"]) == (status, said_by)


@pytest.mark.parametrize(
    ("text", "with_date", "without"),
    [
        ("Acme *paid the fine on Monday.", "2024-03-04", None),
        ("Acme agreed to *pay the fine on Monday.", "2024-03-11", None),
        ("Acme *paid the fine in 2019.", "2019", "2019"),
        ("Acme said on Monday that it *paid the fine.", None, None),
        ("Acme got the bill on 3 May 2021. It *paid the fine the next day.", "2021-05-04", "2021-05-04"),
        ("09:14 The firewall *blocked the request.", "2024-03-06T09:14", "T09:14"),
        ("10:05 The alert fired. 10:07 Ann *checked the logs.", "2024-03-06T10:07", "T10:07"),
        ("2021-05-03\n\n[09:14] The firewall *blocked the request.", "2021-05-03T09:14", "2021-05-03T09:14"),
        ("Date: 3 May 2021\n\nWe *paid the fine yesterday.", "2024-03-05", "2021-05-02"),
    ],
)
def test_event_date(row, text, with_date, without):
    assert [row(text)["event_date"], row(text, None)["event_date"]] == [with_date, without]


@pytest.mark.parametrize(
    ("text", "third_party", "role", "amount"),
    [
        ("Bo *sold Ann the mill.", "Ann", "Buyer", None),
        ("Ann *bought the mill from Bo for more than $3m.", "Bo", "Seller", "more than $3m"),
        ("Vantor was *fined €1.2 billion.", "Vantor", "Payer", "€1.2 billion"),
        ("Ann *said that Bo paid $5.", None, None, None),
    ],
)
def test_third_party_and_amount_with_their_offsets(row, text, third_party, role, amount):
    found = row(text)
    assert (found["third_party"], found["third_party_role"], found["amount"]) == (third_party, role, amount)
    for column in filter(found.get, ["agent", "patient", "third_party", "amount"]):
        assert text.replace("*", "")[found[f"{column}_start"] : found[f"{column}_end"]] == found[column]


def test_names_are_clean_and_the_texts_own_words_stay(row):
    found = row("Chief executive Ann Moss, 54, *sold the mill, which was old.")
    assert (found["agent_name"], found["patient_name"]) == ("Ann Moss", "the mill")
    assert found["agent"].startswith("Chief executive Ann Moss")


def test_states_and_things_have_no_row(bundled_parser):
    text = "The rising prices worried the retired teacher. He is tired. It is based in Leeds."
    text += " Acme's purchase of the mill failed."
    assert list(event_table(text, parser=bundled_parser).verb) == ["worry", "purchase", "fail"]


def test_related_finds_acquire_but_not_every_getting(bundled_parser):
    texts = ["Halden acquired Brightwater.", "Ann got a letter.", "Bo sold the mill."]
    found = EventsJob(bundled_parser).run(texts, EventOptions(frame=("Commerce_buy",), related=True))
    assert [[event["verb"] for event in one["events"]] for one in found] == [["acquire"], [], ["sell"]]


def test_an_annotation_without_syntax_gives_what_its_events_tell(bundled_parser):
    table = event_table(bundled_parser.parse("Acme did not pay the fine in 2019.", layers=["events"]))
    assert table[["agent_name", "status", "event_date"]].to_numpy().tolist() == [["Acme", "denied", "2019"]]


def test_pronouns_and_descriptions_get_their_entitys_name(row):
    found = row("Halden Foods bought a mill from Ann Moss on Monday. The company denied that it had *bribed her.")
    assert [found[name] for name in ("agent", "agent_name", "patient_name")] == ["it", "Halden Foods", "Ann Moss"]
