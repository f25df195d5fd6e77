"""The part of a passage that a synthetic question needs, which is cheaper to train on than the whole."""

import random
import re

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.phrases import tokens
from maintenance.synthetic_questions.parties import antecedent, is_being, sentence_of
from maintenance.synthetic_questions.questions import SyntheticQuestion

_FEWEST_WORDS, _MOST_WORDS = 70, 110


def excerpt(passage: Annotation, question: SyntheticQuestion, rng: random.Random) -> str | None:
    """Return a run of sentences that has the question's own, and as many of the options' parties as possible.

    None if no run of the right length also holds those whom the sentence's pronouns stand for.
    """
    words, sentences = tokens(passage), passage.sentences
    meant = [antecedent(word) for word in words if word.pos == "PRON" and sentence_of(word) == question.sentence]
    needed = min([question.sentence, *(sentence_of(noun) for noun in meant if noun)])
    texts = [
        passage.text[start:end] for start, _ in sentences[: needed + 1] for _, end in sentences[question.sentence :]
    ]
    fewest = min(_FEWEST_WORDS, len(passage.text.split()))
    fitting = [text for text in texts if fewest <= len(text.split()) <= _MOST_WORDS]
    nouns = {word.lower for word in words if word.pos == "NOUN" or is_being(word)}
    named = nouns & _words_of(" ".join(question.choices))
    rng.shuffle(fitting)
    return max(fitting, key=lambda text: len(named & _words_of(text)), default=None)


def _words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
