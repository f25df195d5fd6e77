import re
import shutil
import unicodedata
from dataclasses import replace
from itertools import groupby, islice
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from event_samples import NEWS
from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_html import draw_html, html_page
from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.drawing.drawing_text import draw_text, table_lines
from frame_parsing.records import Entity


def annotate(text, frames=(), tree="", sentences=()):
    """`frames` holds (name, target, {role: filler}), pieces parted by "|"; `tree` is "head:label" for each word."""

    def spans(quote):
        return [[text.index(piece), text.index(piece) + len(piece)] for piece in quote.split("|")]

    words = [{"start": match.start(), "end": match.end()} for match in re.finditer(r"\w+|\S", text)]
    for word, arc in zip(words, tree.split(), strict=False):
        head, label = arc.split(":")
        word.update(head=int(head) - 1 if head != "0" else None, dep=label)
    stored_frames = [
        {
            "frame": name,
            "target": spans(target),
            "elements": [{"role": role, "pieces": spans(filler)} for role, filler in roles.items()],
        }
        for name, target, roles in frames
    ]
    return Annotation.from_dict({"text": text, "sentences": sentences, "words": words, "frames": stored_frames})


def parts(node, kind):
    return [part for part in node.iter("div") if f"framesem-{kind}" in part.get("class", "").split()]


def drawings(annotation):
    return parts(ElementTree.fromstring(draw_html(annotation)), "sentence")


def boxes(sentence):
    """(label, the words above it, row) of each target and role."""
    forms = [form.text for form in parts(sentence, "form")]
    for number, row in enumerate(zip(*(parts(word, "row") for word in sentence), strict=True)):
        for form, cell in zip(forms, row, strict=True):
            for box in cell:
                if box in parts(cell, "opens"):
                    label, words = "", []
                label, words = label + (box.text or ""), [*words, form]
                if box in parts(cell, "closes"):
                    yield label, " ".join(words), number


def words_over_boxes(sentence):
    return {label: words for label, words, _ in boxes(sentence)}


def terminal_cells(line):
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


CAKE = annotate(
    "They chose cake.", [("Choosing", "chose", {"Cognizer": "They", "Chosen": "cake"})], "2:nsubj 0:root 2:obj 2:punct"
)
SPLIT = annotate(
    "Tom, she said, gave it up",
    [("Activity_stop", "gave|up", {"Activity": "it"}), ("Statement", "said", {"Message": "Tom|gave it up"})],
)


@st.composite
def odd_annotations(draw):
    """Whatever `from_dict` accepts: cycles, overlapping words, spans that cut words or cross sentences."""
    text = "a" + draw(st.text(st.sampled_from("  \n\x1b<&Wi我🎂\u0301") | st.characters(), max_size=40))
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    pieces = st.lists(span, min_size=1, max_size=3)
    name = st.text(max_size=30)
    word_spans = sorted(draw(st.lists(span, max_size=8)))
    words = [
        {"start": start, "end": end, "head": draw(st.none() | st.integers(0, len(word_spans) - 1).filter(index.__ne__))}
        | draw(st.fixed_dictionaries({"dep": name, "lemma": name, "pos": name}))
        for index, (start, end) in enumerate(word_spans)
    ]
    elements = st.lists(st.fixed_dictionaries({"role": name, "pieces": pieces, "score": st.floats(0, 1)}), max_size=3)
    frames = draw(st.lists(st.fixed_dictionaries({"frame": name, "target": pieces, "elements": elements}), max_size=4))
    sentences = sorted(draw(st.lists(span, max_size=3)))
    arguments = st.lists(st.fixed_dictionaries({"label": name, "name": name, "pieces": pieces}), max_size=2)
    event = {"lemma": name, "target": pieces, "agent_span": st.none() | span, "arguments": arguments}
    events = draw(st.lists(st.fixed_dictionaries(event), max_size=2))
    stored = {"text": text, "sentences": sentences, "words": words, "frames": frames, "events": events}
    return Annotation.from_dict(stored)


def test_text_shows_frames_roles_and_scores():
    frame = CAKE.frames[0]
    scored = replace(frame, score=0.981, elements=(replace(frame.elements[0], score=0.5), frame.elements[1]))
    assert draw_text(replace(CAKE, frames=(scored,))).splitlines() == [
        "They chose cake.",
        "",
        "  Choosing    0.98  [chose]",
        "    Cognizer  0.50  They",
        "    Chosen          cake",
    ]


def test_text_shows_events_but_no_auxiliaries():
    assert draw_text(NEWS[0]).split("\n\n")[2].splitlines() == [
        "  buy.01 (negated, may)    0.90  [bought]",
        "    patient: thing bought        Beta",
        "    agent: buyer                 by Acme",
        "    place                        in Oslo",
        "    time                         on Monday",
        "    time                         at noon",
    ]


def test_text_shows_only_the_layers_that_were_looked_for():
    assert draw_text(Annotation("Oh.", layers=("events",))) == "Oh.\n\n  (no events)"
    syntax = draw_text(replace(CAKE, frames=(), layers=("syntax",)))
    assert "nsubj" in syntax and "(no" not in syntax


def test_events_lie_under_their_words_and_below_the_frames():
    found = list(boxes(drawings(NEWS[1])[0]))
    assert set(found[-3:]) == {("agent: seller", "Bo", 1), ("sell.01", "sold", 1), ("patient", "the farm", 1)}
    assert ("Commerce_sell", "sold", 0) in found


def test_text_breaks_a_filler_at_its_spaces_before_it_breaks_a_name():
    rows = [[(0, "Deny_permission"), *[(0, "to go to the old mill")] * 3]]
    assert table_lines(rows, 50)[0].split()[0] == "Deny_permission"


def test_text_shows_syntax_on_request():
    words = (replace(CAKE.words[0], lemma="they", pos="PRON"), *CAKE.words[1:])
    rows = [line.split() for line in draw_text(replace(CAKE, words=words), syntax=True).splitlines()]
    assert ["1", "They", "they", "PRON", "2", "chose", "nsubj"] in rows
    assert "nsubj" not in draw_text(CAKE)


def test_text_marks_gaps_in_targets_and_fillers():
    assert "[gave ... up]" in draw_text(SPLIT)
    assert "Tom ... gave it up" in draw_text(SPLIT)


def test_text_tells_unknown_roles_from_no_roles():
    frame = replace(CAKE.frames[0], elements=())
    assert "not annotated" not in draw_text(replace(CAKE, frames=(frame,)))
    assert "not annotated" in draw_text(replace(CAKE, frames=(replace(frame, elements_known=False),)))


@pytest.mark.parametrize("filler", ["cake and " * 30 + "tea", "蛋糕" * 60, "🎂" * 70, "e\u0301" * 150])
@pytest.mark.parametrize("width", [30, 61, 100])
def test_text_wraps_to_terminal_cells_and_loses_nothing(filler, width):
    drawn = draw_text(annotate(f"They chose {filler}", [("Choosing", "chose", {"Chosen": filler})]), width)
    assert max(map(terminal_cells, drawn.splitlines())) <= width
    assert "".join(drawn.split()).count(filler.replace(" ", "")) == 2
    assert " \u0301" not in drawn and "\n\u0301" not in drawn


@pytest.mark.parametrize("draw", [draw_html, lambda annotation: draw_text(annotation, syntax=True)])
@pytest.mark.parametrize("control", ["\x1b", "\x00", "\x07", "\x08", "\x9b", "\u202e", "\ud800"])
def test_control_characters_are_spelled_out(draw, control):
    drawn = draw(annotate(f"a{control}[2J", [(f"F{control}", "a", {f"R{control}": control})], f"0:{control}"))
    assert control not in drawn
    assert ascii(control)[1:-1] in drawn


@pytest.mark.parametrize("draw", [draw_html, draw_text])
@pytest.mark.parametrize("text", ["", " \n\t"])
def test_empty_text_says_so(draw, text):
    assert "(empty text)" in draw(Annotation(text))


def test_sentences_are_drawn_one_by_one():
    annotation = annotate("Oh. They chose.", [("Choosing", "chose", {})], sentences=[[0, 3], [4, 15]])
    assert draw_text(annotation) == "Oh.\n\n  (no frames)\n\nThey chose.\n\n  Choosing  [chose]"
    assert [words_over_boxes(svg) for svg in drawings(annotation)] == [{}, {"Choosing": "chose"}]


def test_sentences_that_share_a_frame_are_drawn_together():
    annotation = annotate("Go. She said so.", [("Statement", "said", {"Message": "Go"})], sentences=[[0, 3], [4, 16]])
    assert [words_over_boxes(svg) for svg in drawings(annotation)] == [{"Statement": "said", "Message": "Go"}]


@pytest.mark.parametrize("annotation", [SPLIT, replace(SPLIT, words=())], ids=["words", "no words"])
def test_boxes_lie_under_their_words(annotation):
    assert words_over_boxes(drawings(annotation)[0]) == {
        "Activity_stop": "gave",
        "…": "up",
        "Activity": "it",
        "Statement": "said",
        "Message": "Tom",
        "… Message": "gave it up",
    }


def test_a_nested_frame_lies_below_the_one_around_it():
    rows = {label: row for label, _, row in boxes(drawings(SPLIT)[0])}
    assert (rows["Statement"], rows["Activity_stop"]) == (0, 1)


def test_each_dependent_has_one_arrow_and_its_label():
    (sentence,) = drawings(CAKE)
    found = [(len(word.findall(".//path")), parts(word, "note")[0].text) for word in sentence]
    assert found == [(1, "nsubj"), (1, "root"), (1, "obj"), (1, "punct")]


def test_an_arc_runs_level_from_its_head_to_its_dependent():
    (sentence,) = drawings(CAKE)
    pieces = [
        {(float(svg.get("height")) - float(arc.get("y")), arc.get("x")) for arc in svg.iter("rect")}
        for svg in (word.find("svg") for word in sentence)
    ]
    low, high = sorted({height for word in pieces for height, _ in word})
    starts, passes, ends = "50%", "-100%", "-250%"
    assert pieces == [
        {(low, starts)},
        {(low, ends), (low, starts), (high, starts)},
        {(low, ends), (high, passes)},
        {(high, ends)},
    ]


def test_frames_roles_and_rolesets_show_their_definitions_under_the_pointer():
    titles = {box.text: box.get("title") for one in (CAKE, NEWS[0]) for box in drawings(one)[0].iter("div")}
    assert titles["Choosing"].startswith("Choosing: chose A Cognizer decides upon the Chosen")
    assert "chooses the Chosen out of" in titles["Cognizer"]
    assert titles["buy.01 (negated, may)"].endswith("purchase")


def test_markup_stays_text():
    markup = "\"'></div><script>alert(1)</script>&amp;"
    annotation = replace(annotate(f"a {markup}", [(markup, "a", {markup: markup})]), words=())
    (sentence,) = drawings(annotation)
    assert "<script" not in draw_html(annotation)
    assert list(sentence.itertext()).count(markup) == 3
    assert sentence.get("aria-label") == annotation.text


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs a browser")
def test_a_long_sentence_wraps_and_its_words_stay_in_line():
    from playwright.sync_api import sync_playwright

    tree = " ".join(["2:nsubj", "0:root"] + ["2:obj"] * 40)
    annotation = annotate("They chose" + " cake" * 40, [("Choosing", "chose", {"Chosen": " cake" * 40})], tree)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 600, "height": 400})
        page.set_content("".join(html_page([annotation])))
        words = page.locator(".framesem-form").evaluate_all("all => all.map(w => w.getBoundingClientRect().toJSON())")
    assert max(word["right"] for word in words) <= 600
    assert 4 <= len(list(groupby(word["top"] for word in words))) <= 7


def test_page_streams_and_is_complete():
    def annotations():
        yield CAKE
        pytest.fail("The page read ahead.")

    assert draw_html(CAKE, with_style=False) in "".join(islice(html_page(annotations()), 2))
    page = "".join(html_page([CAKE, SPLIT]))
    assert page.startswith("<!DOCTYPE html>") and page.endswith("</html>\n")
    assert (page.count('class="framesem-sentence"'), page.count(".framesem-form {")) == (2, 1)


@settings(deadline=None, derandomize=True)
@given(odd_annotations())
def test_every_frame_and_role_of_any_annotation_gets_a_box(annotation):
    labels = {label for sentence in drawings(annotation) for label, _, _ in boxes(sentence)}
    names = [name for frame in annotation.frames for name in (frame.frame, *(one.role for one in frame.elements))]
    assert set(map(printable, names)) <= labels


@settings(deadline=None, derandomize=True)
@given(odd_annotations(), st.integers(-1, 60))
def test_any_annotation_prints_safely(annotation, width):
    drawn = draw_text(annotation, width, syntax=True)
    assert {c for c in drawn if unicodedata.category(c) in ("Cc", "Cs")} == {"\n"}
    assert all(len(line) <= max(width, 30) for line in drawn.splitlines() if line.isascii())


def test_each_mention_is_drawn_with_its_entitys_name():
    entities = (Entity("<Ann> Moss", ((0, 8), (15, 18))),)
    annotation = replace(annotate("Ann Moss left. She ran.", sentences=[[0, 14], [15, 23]]), entities=entities)
    assert [list(boxes(sentence)) for sentence in drawings(annotation)] == [
        [("<Ann> Moss", "Ann Moss", 0)],
        [("<Ann> Moss", "She", 0)],
    ]
    assert draw_text(annotation).endswith("Entities\n  <Ann> Moss  Ann Moss | She")
