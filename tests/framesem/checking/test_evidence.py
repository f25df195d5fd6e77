import pytest

from framesem.checking.premises import premise_text
from framesem.checking.retrieval import SourceIndex
from framesem.checking.sources import read_source

PAGE = (
    "You must not:\n- Shout\n- Share your password\n\n| Plan | Price |\n|---|---|\n| Basic | $10 |\n| Pro | $1,300 |\n"
)


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        ("Share your password.", ["You must not:", "Share your password"]),
        ("Basic costs little.", ["Basic", "$10"]),
        ("The price is $1,300.", ["Pro", "$1,300"]),
    ],
)
def test_evidence_can_be_read_alone(claim, shown):
    index = SourceIndex(read_source(PAGE))
    assert [sentence.given for sentence in index.readable(index.evidence(claim))] == shown


@pytest.mark.parametrize(
    ("claim", "shown"), [("It offers Wi-Fi.", "no"), ("It offers takeout.", "yes"), ("It has a car park.", "free")]
)
def test_a_compound_is_found_however_it_is_spelt(claim, shown):
    index = SourceIndex(read_source("Size: small\n\nWiFi: no\n\nTake out: yes\n\nCarpark: free"))
    assert [sentence.given.split()[-1] for sentence in index.evidence(claim)] == [shown]


def test_a_premise_is_filled_by_its_length_as_the_model_reads_it():
    """Each of these sentences has a long heading, which the premise says once."""
    heading = "A guide to the care and cleaning of the ovens in the Leeds bakery"
    index = SourceIndex(read_source(f"# {heading}\n\n" + "Wipe them. " * 30))
    assert 38 <= len(premise_text(index.premise("Wipe the ovens.", 40, lambda text: len(text.split()))).split()) <= 40


@pytest.mark.parametrize(
    ("claim", "shown"), [("Model S is fast.", "Model S is new."), ("Use the website.", "See our web site.")]
)
def test_a_letter_is_not_taken_for_an_ending_and_a_compound_is_stemmed(claim, shown):
    index = SourceIndex(read_source("Model X is new. Model S is new. See our web site."))
    assert [sentence.given for sentence in index.evidence(claim)] == [shown]


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ('{"signed": false, "city": "Bath"}', "signed: false. city: Bath."),
        ("Invoice: No. 4711", "Invoice: No. 4711."),
    ],
)
def test_no_as_a_value_is_read_as_false(source, read):
    assert premise_text(SourceIndex(read_source(source)).sentences) == read


@pytest.mark.parametrize(("own", "other"), [("500 GB", "2 TB"), ("3 May", "9 June"), ("May 3", "June 9")])
def test_another_rows_cell_is_left_out_although_the_claim_has_its_unit_or_month(own, other):
    index = SourceIndex(read_source(f"| Plan | Limit |\n|---|---|\n| Plus | {own} |\n| Team | {other} |"))
    premise = premise_text(index.premise(f"Plus has a limit of {other}.", 99, lambda text: len(text.split())))
    assert own in premise and other not in premise


@pytest.mark.parametrize(
    ("label", "column", "cell", "read"),
    [
        ("Sales (€m)", "2024", "128.6", "Sales, 2024: €128.6 million."),
        ("Sales ($ billions)", "2024", "-1,200", "Sales, 2024: -$1,200 billion."),
        ("Sales (in thousands)", "2024", "7", "Sales, 2024: 7 thousand."),
        ("Sales (£)", "2024", "7", "Sales, 2024: £7."),
        ("Height (m)", "2024", "7", "Height (m), 2024: 7."),
        ("Sales (€m)", "2024", "7%", "Sales (€m), 2024: 7%."),
        ("North", "Sales (€m)", "7", "North, Sales: €7 million."),
        ("Employees", "2024 ($m)", "420", "Employees, 2024 ($m): 420."),
        ("Margin (%)", "Amount ($m)", "12", "Margin (%), Amount ($m): 12."),
        ("Sales ($m)", "Growth", "12", "Sales ($m), Growth: 12."),
        ("Sales ($m)", "% change on 2023", "12", "Sales ($m), % change on 2023: 12."),
    ],
)
def test_a_figure_is_read_with_the_currency_and_scale_of_its_label(label, column, cell, read):
    source = read_source(f"| | {column} |\n|--|--|\n| {label} | {cell} |")
    assert premise_text(tuple(source.sentences()[-1:])) == read


@pytest.mark.parametrize(
    ("claim", "periods"),
    [
        ("Snapshots are kept for 12 months.", ["30 days"]),
        ("The archive is kept for 30 days.", ["12 months"]),
        ("Snapshots are kept for 30 days, and archives for 12 months.", ["30 days", "12 months"]),
        ("Files are kept for 12 months.", ["30 days", "12 months"]),
        ("Snapshots are kept, and then encrypted for 12 months.", ["30 days", "12 months"]),
    ],
)
def test_another_sections_figure_is_left_out_where_the_named_section_has_its_own(claim, periods):
    source = "## Snapshots\nKept for 30 days.\n## Archives\nKept, and encrypted, for 12 months."
    premise = premise_text(SourceIndex(read_source(source)).premise(claim, 999, len))
    assert [period for period in ("30 days", "12 months") if period in premise] == periods


@pytest.mark.parametrize(
    ("source", "claim", "needed"),
    [
        ("## Logs\nLogs are kept 30 days.\n## Update\nLogs are now kept 7 days.", "Logs are kept 30 days.", "7 days"),
        ("## Case\nThe case weighs 50 g.\n## Cover\nThe case has 2 years.", "The case lasts 2 years.", "2 years"),
        ("## North\nSales were $5.\n## South\nSales were $6.", "Sales in the South were $6, not $5.", "$5"),
        (["## Logs\nKept for 30 days.", "## Retention\nKept for 90 days."], "Logs are kept for 30 days.", "90 days"),
    ],
)
def test_another_sections_figure_stays_if_it_may_bear_on_the_claim(source, claim, needed):
    assert needed in premise_text(SourceIndex(read_source(source)).premise(claim, 999, len))
