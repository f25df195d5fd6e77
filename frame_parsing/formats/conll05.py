"""Events as the columns of the CoNLL-2005 shared task, which its scorer, srl-eval.pl, reads."""

import re
from collections import defaultdict
from collections.abc import Sequence

from frame_parsing.records import AnnotationFields, Event, Span, sentence_finder, words_in
from frame_parsing.text.segmentation import split_words
from modeling_frames.errors import InputError

# Columns are parted by white space, and a terminal obeys a control character.
_UNWRITABLE = re.compile("[\\s\\x00-\\x1f\\x7f-\\x9f\ud800-\udfff]")


def to_conll05(annotation: AnnotationFields) -> str:
    """Return the events as CoNLL-2005 props: a line for each word, and a blank one after each sentence.

    The first column has the lemma of a predicate, or "-". Each predicate then has a column of bracketed arguments.
    """
    sentence_of = sentence_finder(annotation)
    words, events = defaultdict(list), defaultdict(list)
    for word in [(word.start, word.end) for word in annotation.words] or split_words(annotation.text):
        words[sentence_of(word[0])].append(word)
    for event in sorted(annotation.events, key=lambda event: event.target):
        events[sentence_of(event.target[0][0])].append(event)
    return "".join(_sentence(spans, events[sentence]) for sentence, spans in words.items())


def _sentence(words: Sequence[Span], events: Sequence[Event]) -> str:
    lemmas = ["-"] * len(words)
    for event in events:
        place = words_in(event.target[0], words)[:1]
        if not place or lemmas[place[0]] != "-":
            raise InputError(f"In CoNLL-2005, the predicate {event.target_text!r} needs a word of its own.")
        # The scorer counts every argument as missed if the lemma differs, and the task's is "give" for "give up".
        lemmas[place[0]] = _UNWRITABLE.sub("_", event.lemma.partition(" ")[0]).strip("-") or "_"
    rows = zip(lemmas, *(_column(event, words) for event in events), strict=True)
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def _column(event: Event, words: Sequence[Span]) -> list[str]:
    """Return one predicate's column. Brackets cannot nest, so a word stays with the first label that takes it."""
    verb, *particles = event.target
    while particles and words_in(verb, words).stop == words_in(particles[0], words).start:
        verb = verb[0], particles.pop(0)[1]
    pieces = [("V", verb)]
    for argument in event.arguments:
        # PropBank has since renamed the task's label of purpose, and the scorer compares labels as strings.
        label = re.sub(r"[^\w-]", "_", argument.label).replace("ARG", "A", 1).replace("AM-PRP", "AM-PNC")
        pieces += [(f"C-{label}" if number else label, span) for number, span in enumerate(argument.spans)]
    pieces += [("C-V", span) for span in particles]
    cells = ["*"] * len(words)
    taken: set[int] = set()
    for label, span in pieces:
        if free := [word for word in words_in(span, words) if word not in taken]:
            last = next(word for word in free if word + 1 not in free)
            cells[free[0]] = f"({label}*"
            cells[last] += ")"
            taken.update(range(free[0], last + 1))
    return cells
