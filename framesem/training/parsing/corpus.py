"""Reads a recipe's files into the examples that a parser learns from, and the annotations that score it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.annotation_parts import sentence_annotations
from frame_parsing.formats.annotation_files import read_record, read_records
from frame_parsing.formats.text_files import open_input
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.own_lexicon import Entry, extend
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.text.text_alignment import skeleton
from framesem.training.parsing.nltk_corpus import framenet_files
from framesem.training.parsing.own_frames import marked_examples
from framesem.training.parsing.propbank import read_events, read_frame_files, with_light_verbs
from framesem.training.parsing.recipe import ParserRecipe
from modeling_frames.errors import InputError


class Coverage(Enum):
    """How much of a text its annotation covers, which says what an unmarked word means."""

    FULL_TEXT = auto()  # it is no target; and, if any event is marked, no predicate
    EVENTS = auto()  # it is no predicate
    EXEMPLAR = auto()  # nothing: a target was picked to show its sense
    OTHER = auto()  # nothing: a treebank, a roleset's or a user's example, or plain text


class ParserExample(NamedTuple):
    annotation: Annotation
    source: Coverage

    @property
    def word_count(self) -> int:
        return len(self.annotation.words) or self.annotation.text.count(" ") + 1

    @property
    def has_all_events(self) -> bool:
        return self.source is Coverage.EVENTS or (self.source is Coverage.FULL_TEXT and bool(self.annotation.events))


class Corpus(NamedTuple):
    labelled: list[ParserExample]  # one epoch, repeats included
    plain: list[ParserExample]
    rolesets: Rolesets | None  # those of `propbank_frames_dir`
    frame_dev: list[Annotation]
    treebank_dev: list[Annotation]
    event_dev: list[Annotation]

    def annotations(self) -> list[Annotation]:
        """Return each labelled annotation once."""
        return list({id(example.annotation): example.annotation for example in self.labelled}.values())


def read_corpus(recipe: ParserRecipe, lexicon: Lexicon, seed: int, own: Sequence[Entry] = ()) -> Corpus:
    """Read the files. They may use the frames of `lexicon`, and those among a user's `own` entries."""
    lexicon, _ = extend([entry for entry in own if not entry.is_roleset], lexicon, None)
    converted = framenet_files(recipe.framenet_dir) if recipe.framenet_dir else {}

    def read(files: Sequence[str], part: str = "") -> Iterator[Annotation]:
        return _read_known([*files, *([converted[part]] if part in converted else [])], lexicon)

    frame_dev, event_dev = list(read(recipe.validation_files, "dev")), read_events(recipe.event_validation_files)
    # With no running text to learn from, what is learned as an exemplar's would not be used in parsing.
    exemplars = _examples(
        read(recipe.exemplar_files, "exemplars"), Coverage.OTHER if recipe.own_frames_only else Coverage.EXEMPLAR
    )
    treebank = _examples(read(recipe.treebank_files), Coverage.OTHER)
    events = _with_syntax(read_events(recipe.event_files), treebank)
    labelled = [
        *_examples(read(recipe.train_files, "train"), Coverage.FULL_TEXT) * recipe.train_repeats,
        *random.Random(seed).sample(exemplars, round(recipe.exemplar_share * len(exemplars))),
        *_examples(marked_examples(own, lexicon), Coverage.OTHER),
        *treebank * recipe.treebank_repeats,
        *_examples(events, Coverage.EVENTS) * recipe.event_repeats,
    ]
    plain = _examples(map(Annotation, _lines(recipe.plain_files)), Coverage.OTHER)
    if not (labelled or plain):
        raise InputError("There is nothing to learn from. Give framenet_dir, or files with annotations or examples.")
    if recipe.event_files and not any(annotation.events for annotation in events):
        raise InputError("There is nothing to learn from in event_files: they hold no events.")
    rolesets = None
    if recipe.propbank_frames_dir:
        listed, shown = read_frame_files(recipe.propbank_frames_dir, lexicon)
        rolesets = with_light_verbs(listed, events)
        shown = [one for one in shown if len(one.text.split()) <= recipe.longest_example]
        held_out = [*frame_dev, *event_dev, *read_events(recipe.event_test_files)]
        labelled += _examples(_not_in(held_out, shown), Coverage.OTHER)
    return Corpus(labelled, plain, rolesets, frame_dev, list(read(recipe.treebank_validation_files)), event_dev)


def _read_known(files: Iterable[str | Path], lexicon: Lexicon) -> Iterator[Annotation]:
    """Read annotations, and refuse a frame or role that the lexicon lacks."""

    def with_known_names(record: Any) -> Annotation:
        annotation = read_record(record)
        for frame in annotation.frames:
            frame_id = lexicon.frame_id(frame.frame)
            for element in frame.elements:
                lexicon.role_id(frame_id, element.role)
        return annotation

    return (annotation for file in files for annotation in read_records(file, with_known_names))


def _lines(files: Iterable[str]) -> Iterator[str]:
    for file in files:
        with open_input(file) as opened:
            yield from map(str.strip, opened.lines())


def _examples(annotations: Iterable[Annotation], source: Coverage) -> list[ParserExample]:
    """Split annotations into sentences, for even batches, unless a frame, event or arc joins two of them."""
    examples = []
    for annotation in annotations:
        parts = list(sentence_annotations(annotation)) if len(annotation.sentences) > 1 else []
        examples += parts if parts and len(parts) == len(annotation.sentences) else [annotation]
    return [ParserExample(annotation, source) for annotation in examples if annotation.text.strip()]


def _with_syntax(annotations: Iterable[Annotation], treebank: Iterable[ParserExample]) -> list[Annotation]:
    """Give each annotation the words of the treebank's sentence with the same text, as PropBank labels EWT's."""
    words = {example.annotation.text: example.annotation.words for example in treebank}
    return [replace(one, words=one.words or words.get(one.text, ())) for one in annotations]


def _not_in(held_out: Sequence[Annotation], examples: Sequence[Annotation]) -> list[Annotation]:
    """Return the examples that are no part of a held-out sentence, however they are tokenised."""
    held = "\n".join(skeleton(annotation.text).lower() for annotation in held_out)
    return [example for example in examples if skeleton(example.text).lower() not in held]
