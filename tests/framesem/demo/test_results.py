"""How results look in the demo."""

from xml.etree import ElementTree

from event_samples import annotated
from framesem.demo.results import show_events, show_groups
from framesem.jobs.events import EventOptions, event_rows

MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b> {{7*7}} ${7*7}'


def test_the_table_of_events_keeps_markup_as_text():
    marked = annotated(f"{MARKUP} left.", [("left", {}, {"lemma": "leave", "agent": MARKUP, "negated": True})])
    rows = ElementTree.fromstring(show_events(None, None, {"events": event_rows(marked, EventOptions())})).iter("tr")
    cells = [[cell.text for cell in row][:3] for row in rows]
    assert cells == [["verb", "agent", "status"], [marked.text], ["leave", MARKUP, "denied"]]


def test_duplicates_are_shown_together_and_as_text():
    found = [("We ran.", 1, True, 0.9), ("Cake?", 2, True, None), (MARKUP, 1, False, 0.9)]
    rows = [dict(zip(("text", "group", "kept", "score"), row, strict=True)) for row in found]
    count, *groups = ElementTree.fromstring(f"<p>{show_groups(None, {'texts': rows}, {'rows': rows})}</p>")
    assert count.text == "Texts: 3; groups: 2"
    lines = [["".join(line.itertext()) for line in group] for group in groups]
    assert lines == [["We ran. kept", f"{MARKUP} duplicate 0.900"], ["Cake? kept"]]
