"""What holds for any parser, shown on a tiny random one."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pandas
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

import tiny
from frame_parsing.decoding import window_encoder
from frame_parsing.text.spacing import plain_spacing
from framesem import Annotation, FrameParser, InputError

TEXTS = [text for pair in tiny.PAIRS for text in pair]
PIECES = [
    "gave",
    "it",
    "up",
    "The dog",
    "can’t",
    " ",
    " ",
    "\n",
    ". ",
    ",",
    "😀",
    "\ud83d",
    "\x00",
    "[SEP]",
    "中文",
    "x" * 90,
]


def without_scores(annotation):
    return json.loads(json.dumps(annotation.to_dict()), parse_float=lambda _: None)


def assert_well_formed(annotation):
    assert Annotation.from_dict(annotation.to_dict()) == annotation
    for start, end in annotation.sentences:
        inside = {i: word for i, word in enumerate(annotation.words) if start <= word.start < end}
        (root,) = (i for i, word in inside.items() if word.head is None)
        assert [i for i, word in inside.items() if word.dep == "root"] == [root]
        for index in inside:
            for _ in inside:
                index = index if index == root else inside[index].head
            assert index == root
    for frame in annotation.frames:
        bounds = [offset for span in sorted(s for element in frame.elements for s in element.spans) for offset in span]
        assert bounds == sorted(bounds)
        core = [element.role for element in frame.elements if element.core_type == "Core"]
        assert len(core) == len(set(core))
        assert all(e.start <= annotation.words[e.head].start < e.end for e in frame.elements)


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=60))
@example("")
@example("the dog ran , " * 30)
def test_any_text_gives_right_offsets_and_one_tree_a_sentence(tiny_parser, text):
    annotation = tiny_parser.parse(text)
    assert annotation.text == text
    assert_well_formed(annotation)


@pytest.mark.parametrize("architecture", tiny.ARCHITECTURES)
def test_a_text_does_not_depend_on_its_batch(architecture):
    parser = tiny.parser(architecture)
    together = parser.parse(TEXTS)
    assert any(frame.elements for annotation in together for frame in annotation.frames)
    assert [without_scores(a) for a in together] == [without_scores(parser.parse(text)) for text in TEXTS]


def test_texts_of_many_lengths_come_back_whole_from_small_batches(tiny_parser, monkeypatch):
    texts = [" ".join((TEXTS[row % 2] + " gave it up").split()[row % 3 :] * (1 + row % 4)) for row in range(14)]
    expected = [without_scores(tiny_parser.parse(text)) for text in texts]
    monkeypatch.setitem(window_encoder._BATCH_WORDS, tiny_parser.network.device.type, 48)
    monkeypatch.setattr(window_encoder, "_MOST_STATES", 100)
    assert list(map(without_scores, tiny_parser.parse(texts))) == expected


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_every_precision(dtype, device):
    for annotation in (annotations := tiny.parser().to(device, dtype).parse(TEXTS)):
        assert_well_formed(annotation)
    assert any(frame.elements for annotation in annotations for frame in annotation.frames)


def test_a_sentence_longer_than_the_window_is_parsed_to_its_end(tiny_parser):
    text = "they chose cake " * 80
    annotation = tiny_parser.parse(text, targets=[{"target": [[len(text) - 11, len(text) - 6]]}])
    assert (len(annotation.sentences), len(annotation.words), annotation.frames[0].target_text) == (1, 240, "chose")


def test_a_document_is_parsed_without_its_markup(tiny_parser):
    text = "<h1>Cake news</h1><p>They <b>chose</b> cake</p><!-- not pie -->"
    annotation = tiny_parser.parse(text)
    assert [text[start:end] for start, end in annotation.sentences] == ["Cake news", "They <b>chose</b> cake"]
    assert [text[word.start : word.end] for word in annotation.words] == ["Cake", "news", "They", "chose", "cake"]


def test_given_targets_come_back_as_given_and_in_order(tiny_parser):
    text = "They ran. We gave it up."
    given_targets = [
        {"target": [[13, 17], [21, 23]], "frame": "Choosing"},
        {"target": [[5, 8]], "lexical_unit": "buy.v"},
        {"target": [[0, 2]], "lexical_unit": "zorble.v"},
    ]
    told, empty, free = tiny_parser.parse([text] * 3, targets=[given_targets, [], None])
    assert [frame.target_text for frame in told.frames] == ["gave up", "ran", "Th"]
    assert (told.frames[0].frame, told.frames[0].score) == ("Choosing", 1)
    assert told.frames[1].frame in ("Commerce_buy", "Fall_for")
    assert told.frames[2].lexical_unit == "zorble.v"
    assert (empty.frames, empty.words) == ((), free.words) and free.frames


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (["ok", "x" * 1_000_001], {}, "Text 2: It has 1,000,001 characters"),
        ([7], {}, "must be a string, not int"),
        (["We ran"], {"targets": [[{"target": [[3, 9]]}]]}, "outside its text of 6 characters"),
        (["We ran"], {"targets": [[{"target": [[2, 3]]}]]}, "holds no word"),
        (["We ran"], {"targets": [[{"target": [[3, 6]], "frame": "selfmotion"}]]}, "Did you mean Self_motion"),
        (["We ran"], {"targets": [{"target": [[3, 6]]}]}, "Expected an object"),
        (["a", "b"], {"targets": [[]]}, "2 texts but 1 lists"),
        (["a"], {"layers": ["frames", "event"]}, "no layer 'event'. Did you mean events"),
        (["a"], {"layers": []}, "at least one layer"),
        (["a"], {"min_score": 80}, "from 0 to 1"),
    ],
)
def test_bad_input_is_refused(tiny_parser, texts, options, cause):
    with pytest.raises(InputError, match=cause):
        tiny_parser.parse(texts, **options)


def test_min_score_only_filters(tiny_parser):
    everything = tiny_parser.parse(TEXTS[1]).frames
    middle = sorted(frame.score for frame in everything)[len(everything) // 2]
    kept = tiny_parser.parse(TEXTS[1], min_score=middle).frames
    assert [frame.target for frame in kept] == [frame.target for frame in everything if frame.score >= middle]
    assert all(element.score >= middle for frame in kept for element in frame.elements)


def test_a_stream_answers_before_its_input_ends(tiny_parser, monkeypatch):
    monkeypatch.setattr("frame_parsing.frame_parser._SORTED_TEXTS", 10)
    endless = (" " * number for number in (n % 3 for n in count()))
    assert [annotation.text for annotation in islice(tiny_parser.parse_stream(endless), 3)] == ["", " ", "  "]


def test_threads_can_share_a_parser(tiny_parser):
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(tiny_parser.parse, TEXTS * 4)) == [tiny_parser.parse(text) for text in TEXTS] * 4


def test_a_saved_parser_gives_the_same_annotations(tiny_parser, tiny_parser_folder):
    assert FrameParser.from_pretrained(tiny_parser_folder, device="cpu").parse(TEXTS) == tiny_parser.parse(TEXTS)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("config.json", lambda old: old.replace(b'"format_version": 2', b'"format_version": 3'), "format version 3"),
        ("config.json", lambda old: old[:50], "config"),
        ("model.safetensors", lambda old: old[:-9], "damaged"),
        ("lexicon.json.gz", lambda old: old[:-9], "Cannot read the lexicon"),
        ("tokenizer.json", lambda old: old[:-9], "Cannot read the tokenizer"),
        ("tokenizer.json", None, r"lacks tokenizer\.json"),
        ("config.json", None, "no frame parser"),
    ],
)
def test_a_damaged_parser_is_refused(tiny_parser_folder, tmp_path, name, change, cause):
    file = shutil.copytree(tiny_parser_folder, tmp_path / "copy") / name
    file.write_bytes(change(file.read_bytes())) if change else file.unlink()
    with pytest.raises(InputError, match=cause):
        FrameParser.from_pretrained(file.parent)


def test_a_layer_that_was_not_asked_for_is_left_out(tiny_parser):
    both = tiny_parser.parse(TEXTS[1], layers=("syntax", "frames"))
    syntax, frames = (tiny_parser.parse(TEXTS[1], layers=layer) for layer in ("syntax", ["frames"]))
    assert list(both.to_dict()) == ["version", "text", "sentences", "words", "frames"]
    assert (syntax.words, syntax.frames) == (both.words, ()) and "frames" not in syntax.to_dict()
    assert frames.words == () and "words" not in frames.to_dict()
    assert [(f.frame, [e.text for e in f.elements]) for f in frames.frames] == [
        (f.frame, [e.text for e in f.elements]) for f in both.frames
    ]
    for annotation in (both, syntax, frames):
        assert Annotation.from_dict(annotation.to_dict()).to_dict() == annotation.to_dict()


def test_an_empty_cell_gives_an_empty_annotation(tiny_parser):
    cells = ["We ran", None, float("nan"), pandas.NA, "We ran"]
    expected = [tiny_parser.parse(text) for text in ("We ran", "", "", "", "We ran")]
    assert tiny_parser.parse(pandas.Series(cells)) == list(tiny_parser.parse_stream(cells)) == expected
    assert tiny_parser.parse(None) == expected[1]


@pytest.mark.parametrize("space", ["  ", "\xa0", "\t", " \u200b", "\u2009\ufeff ", "\u200d "])
def test_the_kind_of_space_changes_no_answer(tiny_parser, space):
    def answer(annotation):
        spans = [*annotation.sentences, *((word.start, word.end) for word in annotation.words)]
        frames = [
            (f.frame, f.score, [(e.role, e.score, plain_spacing(e.text)) for e in f.elements])
            for f in annotation.frames
        ]
        return [plain_spacing(annotation.text[start:end]) for start, end in spans], frames

    text = "J. Doe chose cake w/ the man at No. 5.\nThe dog ran to www.example.com"
    spaced = space + text.replace(" ", space).replace("cake", "ca\u200bke") + "\u200b" + space
    assert answer(tiny_parser.parse(spaced)) == answer(tiny_parser.parse(text))


def test_joined_emoji_stay_one_word(tiny_parser):
    assert [(word.start, word.end) for word in tiny_parser.parse(" 👩\u200d💻 ran").words] == [(1, 4), (5, 8)]
