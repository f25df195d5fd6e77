"""The columns that rules derive, with the bundled parser. A star marks the verb of the row."""

import pytest

from framesem import event_table
from framesem.jobs.events import EventOptions, EventsJob

OUTLOOK = "From: Bo Lind\nSent: Monday, 3 May 2021 09:10\n\n"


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
        ("Rumour has it that Acme *paid the fine.", "possible", None),
        ("Acme *paid the fine, rumour has it.", "possible", None),
        ("The word is that Acme *paid the fine.", "possible", None),
        ("The word on the street is that Acme *paid the fine.", "possible", None),
        ("The story goes that Acme *paid the fine.", "possible", None),
        ("There are reports that Acme *paid the fine.", "possible", None),
        ("There are fears that Acme *dumped the waste.", "possible", None),
        ("Reports have emerged that Acme *paid the fine.", "possible", None),
        ("Speculation is growing that Acme *paid the fine.", "possible", None),
        ("Speculation that Acme had *paid the fine lifted the shares.", "possible", None),
        ("According to rumour, Acme *paid the fine.", "possible", "rumour"),
        ("It is unclear whether Acme *paid the fine.", "possible", None),
        ("It is not known if Acme *paid the fine.", "possible", None),
        ("It was reported that Acme *paid the fine.", "possible", None),
        ("I'm told that Acme *paid the fine.", "possible", None),
        ("Ann heard that Acme *paid the fine.", "possible", None),
        ("Ann heard the driver *open the gate.", "fact", None),
        ("Staff were told that Acme had *paid the fine.", "fact", None),
        ("The report says that Acme *paid the fine.", "fact", "The report"),
        ("Residents are worried that the firm *dumped waste.", "possible", "Residents"),
        ("The council was so worried that it *closed the school.", "fact", None),
        ("The problem is that Acme *paid the fine.", "fact", None),
        ("The plan is to *close the mill.", "planned", None),
        ("Acme called off the *sale of the mill.", "denied", None),
        ("Tamsin rejected a $1.9 billion *bid from Calder in December.", "fact", None),
        ("Contrary to claims on social media, no other staff were *involved.", "denied", None),
        ("Sam *proposed buying a mower; Aisha seconded.", "fact", None),
        ("According to documents *seen by the Courier, Acme paid the fine.", "fact", None),
        ("Acme would sell the mill, the people said, *adding that talks may still collapse.", "fact", None),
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
        ("At approx. 14:20 on 22/07/2023 a forklift *hit the door.", "2023-07-22T14:20", "2023-07-22T14:20"),
        ("02:31 - Ravi restarted it.\n02:48 - *Escalated to Dana Whitlock.", "2024-03-06T02:48", "T02:48"),
        ("If it hasn't *arrived by Monday, I'll send it again.", "2024-03-11", None),
        ("Bo was supposed to *finish the course in January.", "2024-01", None),
        ("Acme sold the mill in 2019 and *plans to cut jobs.", None, None),
        ("Tamsin rejected a $1.9 billion *bid from Calder in December.", "2023-12", None),
        ("The board will vote at a *meeting on 3 June.", "2024-06-03", None),
        (f"We paid it.\n\n{OUTLOOK}We *sent it yesterday.", "2021-05-02", "2021-05-02"),
        (f"We *paid it yesterday.\n\n{OUTLOOK}We sent it.", "2024-03-05", None),
        ("We paid it.\n\nOn 3 May 2021, Bo Lind wrote:\n> We *sent it yesterday.", "2021-05-02", "2021-05-02"),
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
        ("Ann *closed the gate at 14:35 on 3 May 2021.", None, None, None),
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


@pytest.mark.parametrize(
    ("text", "agent", "patient"),
    [
        ("Helen Voss stepped down and was *replaced by Raj Iyer.", "Raj Iyer", "Helen Voss"),
        ("*Founded in 2009 by surgeon Helen Voss, Tamsin makes robotic arms.", "Helen Voss", "Tamsin"),
        ("Apologies were *received from Tom Bell.", None, "Apologies"),
        ("Neither Ann nor Bo *signed the lease.", "Ann or Bo", "the lease"),
        ("Ministers scrapped plans to *sell Eastport harbour on Wednesday.", None, "Eastport harbour"),
        ("Tamsin rejected a $1.9 billion *offer from private equity firm Calder Partners.", "Calder Partners", None),
    ],
)
def test_names_of_parties(row, text, agent, patient):
    found = row(text)
    assert (found["agent_name"], found["patient_name"]) == (agent, patient)


def test_words_that_only_introduce_an_event_have_no_row(bundled_parser):
    text = f"{OUTLOOK}Rumour has it that Bo left. Acme is said to have paid. It seems Ann won by the end of 2023."
    assert list(event_table(text, parser=bundled_parser).verb) == ["leave", "pay", "win"]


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
