"""Annotations for tests: random ones, and records as SEMAFOR and CoreNLP write them."""

import json
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Word, make_element, make_frame

STORED_SAMPLE = Path(__file__).parents[1] / "samples" / "annotations-v1.jsonl"
quick = settings(max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck])

_FORMS = st.text(st.characters(categories=["Lu", "Ll", "Nd", "P", "So"]), min_size=1, max_size=4)
_NAMES = st.text("abcXYZ:", min_size=1, max_size=5)
_SCORES = st.none() | st.floats(0, 1)


@st.composite
def parsed_sentences(draw):
    """One sentence with a dependency tree, and no frames."""
    text, words = "", []
    for index, form in enumerate(draw(st.lists(_FORMS, min_size=1, max_size=6))):
        text += draw(st.sampled_from(["", " "])) if index else ""
        head, dep = (draw(st.integers(0, index - 1)), draw(_NAMES)) if index else (None, "root")
        words.append(Word(len(text), len(text) + len(form), head, dep, draw(st.none() | _NAMES), draw(_NAMES)))
        text += form
    return Annotation(text, ((0, len(text)),), tuple(words))


@st.composite
def annotations(draw):
    """A parsed sentence with frames."""
    parsed = draw(parsed_sentences())
    spans = st.sets(st.sampled_from([(word.start, word.end) for word in parsed.words]), min_size=1, max_size=2)
    text, heads = st.just(parsed.text), st.none() | st.integers(0, len(parsed.words) - 1)
    elements = st.builds(make_element, text, _NAMES, spans, score=_SCORES, core_type=st.none() | _NAMES, head=heads)
    frames = st.builds(
        make_frame, text, _NAMES, spans, st.lists(elements, max_size=2), score=_SCORES, elements_known=st.booleans()
    )
    return Annotation(parsed.text, parsed.sentences, parsed.words, tuple(draw(st.lists(frames, max_size=2))))


def semafor_record(tokenised, *frames):
    """Each frame is (name, target, {role: span}), and a span is (first token, token after the last)."""

    def named(name, span):
        return {"name": name, "spans": [{"start": span[0], "end": span[1]}]}

    def reading(roles):
        return {"rank": 0, "score": 31.5, "frameElements": [named(*role) for role in roles.items()]}

    stored = [{"target": named(name, target), "annotationSets": [reading(roles)]} for name, target, roles in frames]
    return {"frames": stored, "tokens": tokenised.split()}


def corenlp_record(text, *sentences):
    """Each sentence is a string of "form/governor/label", one for each of its tokens."""
    stored, end = [], 0
    for sentence in sentences:
        tokens, arcs = [], []
        for index, token in enumerate(sentence.split(), 1):
            form, governor, dep = token.split("/")
            start = text.index(form, end)
            before, end = text[end:start], start + len(form)
            begin, stop = (len(text[:offset].encode("utf-16-le")) // 2 for offset in (start, end))
            offsets = {"characterOffsetBegin": begin, "characterOffsetEnd": stop}
            tokens.append({"index": index, "word": form, "originalText": form, "before": before, **offsets})
            arcs.append({"dep": dep, "governor": int(governor), "dependent": index})
        stored.append({"basicDependencies": arcs, "tokens": tokens})
    return {"sentences": stored}


def write_records(path, *records, indent=None):
    path.write_text("".join(json.dumps(record, indent=indent) + "\n" for record in records), encoding="utf-8")
    return path


def forms(annotation):
    return [annotation.text[word.start : word.end] for word in annotation.words]
