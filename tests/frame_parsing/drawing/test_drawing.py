import re
import unicodedata
from dataclasses import replace
from itertools import combinations, islice
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from event_samples import NEWS
from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_layout import text_width
from frame_parsing.drawing.drawing_svg import draw_html, html_page
from frame_parsing.drawing.drawing_text import draw_text, table_lines

SVG = "{http://www.w3.org/2000/svg}"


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


def drawings(annotation):
    return list(ElementTree.fromstring(draw_html(annotation)).iter(f"{SVG}svg"))


def labels(svg):
    """(text, left, top, right, bottom) of everything written."""
    assert svg.get("text-anchor") == "middle"
    for node in svg.iter(f"{SVG}text"):
        x, y, size = (float(node.get(name)) for name in ("x", "y", "font-size"))
        half = text_width(node.text or "", size, bold="font-weight" in node.attrib) / 2
        yield node.text, x - half, y - 0.8 * size, x + half, y + 0.2 * size


def words_over_boxes(svg, kind="frame"):
    """{label of a target or role: the words that stand above its box}"""
    words = [(float(node.get("x")), node.text) for node in svg.findall(f"{SVG}text")]
    found = {}
    for box in svg.findall(f"{SVG}g[@class='framesem-{kind}']/{SVG}g"):
        left, width = (float(box.find(f"{SVG}rect").get(name)) for name in ("x", "width"))
        found[box.findtext(f"{SVG}text")] = " ".join(word for x, word in words if left < x < left + width)
    return found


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
    (svg,) = drawings(NEWS[1])
    assert words_over_boxes(svg, "event") == {"sell.01": "sold", "agent: seller": "Bo", "patient": "the farm"}
    tops = {text: top for text, _, top, _, _ in labels(svg)}
    assert tops["Commerce_sell"] < tops["events"] < tops["sell.01"]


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
    tops = {text: top for text, _, top, _, _ in labels(drawings(SPLIT)[0])}
    assert tops["said"] < tops["Statement"] < tops["Activity_stop"]


def test_arrows_point_at_dependents():
    (svg,) = drawings(CAKE)
    words = {float(node.get("x")): node.text for node in svg.findall(f"{SVG}text")}
    pointed_at = {}
    for arc in svg.findall(f"{SVG}g[@class='framesem-arc']"):
        tip = float(list(arc.iter(f"{SVG}path"))[-1].get("d")[1:].split()[0])
        pointed_at[arc.findtext(f"{SVG}text")] = min((abs(x - tip), word) for x, word in words.items())[1]
    assert pointed_at == {"nsubj": "They", "root": "chose", "obj": "cake", "punct": "."}


def test_crossing_arcs_do_not_strike_through_labels():
    tree = "2:det 4:nsubj 4:aux 0:root 7:case 7:det 2:nmod 4:obl"
    (svg,) = drawings(annotate("A hearing is scheduled on the issue today", tree=tree))
    _, left, _, right, _ = next(label for label in labels(svg) if label[0] == "nmod")
    root_line = float(next(node for node in svg.iter(f"{SVG}text") if node.text == "root").get("x"))
    assert not left <= root_line <= right


def test_markup_stays_text():
    markup = "\"'></text><script>alert(1)</script>&amp;"
    annotation = replace(annotate(f"a {markup}", [(markup, "a", {markup: markup})]), words=())
    (svg,) = drawings(annotation)
    assert "<script" not in draw_html(annotation)
    assert [label[0] for label in labels(svg)].count(markup) == 3
    assert svg.get("aria-label") == annotation.text


def test_page_streams_and_is_complete():
    def annotations():
        yield CAKE
        pytest.fail("The page read ahead.")

    assert draw_html(CAKE) in "".join(islice(html_page(annotations()), 2))
    page = "".join(html_page([CAKE, SPLIT]))
    assert page.startswith("<!DOCTYPE html>") and page.endswith("</html>\n")
    assert page.count("<svg") == 2


@settings(deadline=None, derandomize=True)
@given(odd_annotations())
def test_labels_stay_apart_and_inside_the_drawing(annotation):
    svgs = drawings(annotation)
    assert sum(len(svg.findall(f"{SVG}g[@class='framesem-frame']")) for svg in svgs) == len(annotation.frames)
    for svg in svgs:
        x, y, width, height = map(float, svg.get("viewBox").split())
        written = [label for label in labels(svg) if label[0]]
        for _, left, top, right, bottom in written:
            assert x <= left <= right <= x + width and y <= top <= bottom <= y + height
        for one, other in combinations(written, 2):
            assert one[3] <= other[1] or other[3] <= one[1] or one[4] <= other[2] or other[4] <= one[2]


@settings(deadline=None, derandomize=True)
@given(odd_annotations(), st.integers(-1, 60))
def test_any_annotation_prints_safely(annotation, width):
    drawn = draw_text(annotation, width, syntax=True)
    assert {c for c in drawn if unicodedata.category(c) in ("Cc", "Cs")} == {"\n"}
    assert all(len(line) <= max(width, 30) for line in drawn.splitlines() if line.isascii())
