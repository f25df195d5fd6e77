"""Annotated questions as the inputs of SS-MRC."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from frame_parsing.lexicon.lexicon import Lexicon
from modeling_frames.errors import located
from processors.evidence import Evidence
from processors.reading_window import Question, WindowFitter
from processors.word_labels import rectangular, word_labels


def reading_features(
    questions: Sequence[Question], fitter: WindowFitter, lexicon: Lexicon, *, padding: bool | str = False
) -> dict[str, list[Any]]:
    """The tokens of each question, and the labels of the words that those tokens hold.

    `passage_words` has the passage's labels, once. `choice_words` has, for each option, the question's and its own.
    """
    passages = {id(asked.passage): asked.passage for asked in questions}
    indexed = {key: (Evidence(passage), word_labels(passage, lexicon)) for key, passage in passages.items()}
    features, are_whole = defaultdict(list), True
    for number, asked in enumerate(questions, 1):
        evidence, passage = indexed[id(asked.passage)]
        with located(f"Question {number}"):
            window = fitter.fit(asked, evidence)
        are_whole &= window.is_whole
        question = word_labels(asked.question, lexicon)
        row = (fitter.padded(window.tokens) if padding == "max_length" else window.tokens) | {
            "choice_mask": [1] * len(asked.choices),
            "passage_words": rectangular([passage[word] for part in window.kept for word in part]),
            "choice_words": [rectangular(question + word_labels(choice, lexicon)) for choice in asked.choices],
        }
        for name, feature in row.items():
            features[name].append(feature)
    if not are_whole:
        kept = "the sentences that bear on the question" if fitter.select_evidence else "their beginning"
        warnings.warn(f"Some passages were truncated to {kept}, to fit {fitter.max_length} tokens.", stacklevel=3)
    return dict(features)
