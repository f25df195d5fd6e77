"""Turn questions about passages into the inputs of SS-MRC."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.text.limits import check_options
from modeling_frames.errors import InputError, located
from processors.alignment.event_matches import WeightedText, event_matches
from processors.annotation_cache import AnnotationCache, as_list, is_one
from processors.evidence import PassageIndex
from processors.passage_fitting import AnnotatedQuestion, PassageFitter
from processors.word_labels import rectangular, word_labels


@dataclass(frozen=True)
class QuestionFeaturizer(PassageFitter):
    cache: AnnotationCache

    def questions(self, passages: Any, questions: Any, choices: Any, *, parse: bool = True) -> list[AnnotatedQuestion]:
        """Annotate the question of each row, from three columns. `parse=False` parses only to choose evidence."""
        columns = [as_list(column) for column in (passages, questions, choices)]
        if len(set(counts := [len(column) for column in columns])) > 1 or not columns[0]:
            raise InputError("There are {} passages, {} questions and {} lists of choices.".format(*counts))
        if any(map(is_one, columns[2])):
            raise InputError("The choices of each question must be a list of texts.")
        rows = [[passage, question, *options] for passage, question, options in zip(*columns, strict=True)]
        check_options(max(map(len, rows)) - 2)
        if not parse:
            rows = list(map(self._unparsed, rows))
        annotations = iter(self.cache.annotate(text for row in rows for text in row))
        return [
            AnnotatedQuestion(next(annotations), next(annotations), list(islice(annotations, len(row) - 2)))
            for row in rows
        ]

    def features(self, questions: Sequence[AnnotatedQuestion], padding: bool | str = False) -> dict[str, Any]:
        """Return the tokens of each question, and the labels of the words that those tokens hold.

        `passage_words` has the passage's labels, once. `choice_words` has, for each option, the question's and its own.
        `event_matches` are with the whole passage, even where it is cut.
        """
        lexicon, passages = self.cache.parser.lexicon, {id(asked.passage): asked.passage for asked in questions}
        indexed = {key: (PassageIndex(passage), word_labels(passage, lexicon)) for key, passage in passages.items()}
        features: dict[str, list[Any]] = defaultdict(list)
        for number, asked in enumerate(questions, 1):
            evidence, passage = indexed[id(asked.passage)]
            with located(f"Question {number}"):
                fitted = self.fit(asked, evidence)
            question = word_labels(asked.question, lexicon)
            row = (self.padded(fitted.tokens) if padding == "max_length" else fitted.tokens) | {
                "choice_mask": [1] * len(asked.choices),
                "passage_words": rectangular([passage[word] for part in fitted.kept for word in part]),
                "choice_words": [rectangular(question + word_labels(choice, lexicon)) for choice in asked.choices],
                "truncated": not fitted.is_whole,
            }
            for name, feature in row.items():
                features[name].append(feature)
        rows = [[passage, question, *choices] for passage, question, choices in questions]
        # A reader can do without events, so it takes a parser that finds none.
        if "events" in self.cache.layers and self.cache.can_give_events(rows):
            features["event_matches"] = self._event_matches(self.cache.completed(rows))
        return dict(features)

    def _unparsed(self, row: list[Any]) -> list[Any]:
        if not all(isinstance(text, str) for text in row):
            return row
        check_options(len(row) - 2)
        return row if self.needs_evidence(*row) else [Annotation(text, layers=self.cache.layers) for text in row]

    def _event_matches(self, rows: list[list[Annotation]]) -> list[list[list[float]]]:
        # A passage has several questions.
        distinct = {id(text): text for row in rows for text in row}
        weighted = {key: WeightedText(text, self.cache.parser.lexicon) for key, text in distinct.items()}
        return [event_matches(*(weighted[id(text)] for text in row)) for row in rows]
