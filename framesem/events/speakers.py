"""Finds on whose word an event is told: in reported speech, a quotation or a transcript."""

from bisect import bisect_right

from frame_parsing.entities.entity_speakers import find_speech
from frame_parsing.records import Span
from frame_parsing.text.documents import read_blocks
from framesem.events.attitudes import Attitude, attitude_of
from framesem.events.clauses import Clauses

_NOT_SPEAKING = (None, Attitude.KNOWS, Attitude.DOES, Attitude.PREVENTS)
# A shorter quotation, marks included, is a term or a sneer.
_LEAST_QUOTED_WORDS = 5


class Speakers:
    """The speaker of each clause in a document."""

    def __init__(self, clauses: Clauses) -> None:
        self._clauses = clauses
        nouns = [index for index, word in enumerate(clauses.words) if word.pos in ("NOUN", "PRON", "PROPN")]
        sentences = [clauses.sentence_of(word.start)[0] for word in clauses.words]
        self._speech = find_speech(clauses.names.phrases, nouns, sentences)
        turns = ((block.content.starts[0], block.speaker) for block in read_blocks(clauses.text) if block.text)
        self._turns = [(0, ""), *sorted(turns)]

    def said_by(self, word: int) -> str | None:
        """Return the name of the nearest source: a speaker, "according to" somebody, or the one who is quoted."""
        clauses = self._clauses
        ancestors = list(clauses.ancestors(word))
        for clause in ancestors:
            if (source := clauses.source(clause)) is not None:
                if source in ancestors:  # "Seen" in "according to papers seen by us" is not on their word.
                    break
                return clauses.names.of(clauses.span_under(source))
            if speaker := self._speaker(clause):
                return clauses.names.of(speaker)
            is_aside = clauses.is_a(clause, "acl:relcl") and "," in clauses.child_forms(clause, "punct")
            # The subject of "said" is not part of what is said.
            if is_aside or (clauses.is_a(clause, "parataxis") and clauses.embedding(clauses.words[clause].head or 0)):
                break
        speech = self._speech[word]
        if speech.is_quoted and speech.speaker >= 0 and len(speech.words) >= _LEAST_QUOTED_WORDS:
            return clauses.names.of(clauses.span_under(speech.speaker))
        turn = bisect_right(self._turns, clauses.words[word].start, key=lambda turn: turn[0]) - 1
        return self._turns[turn][1] or None

    def _speaker(self, clause: int) -> Span | None:
        clauses = self._clauses
        if not (embedding := clauses.embedding(clause)):
            return None
        attitude, governor = attitude_of(clauses, embedding), embedding.governor
        if embedding.form == "finite":
            is_said = attitude not in _NOT_SPEAKING and not clauses.child_forms(clause, "mark") & {"if", "whether"}
        else:
            # "Denied taking it", "admitted taking it" and "accused him of taking it"; but not "tried to take it".
            is_gerund = embedding.form == "nominal" and clauses.words[clause].pos == "VERB"
            is_charge = clauses.lemmas[governor] in ("accuse", "allege", "claim", "suspect")
            is_said = is_charge or attitude is Attitude.DENIES or (is_gerund and attitude is Attitude.SAYS)
            is_said = is_said and not clauses.is_a(clause, "nsubj")
        # In "he did not say that", "it is false that" and "she heard that", the subject does not say it.
        is_unsaid = clauses.is_negated(governor) and attitude is not Attitude.BELIEVES
        is_impersonal = clauses.is_a(clause, "csubj") or bool(clauses.children(governor, "expl"))
        is_impersonal |= clauses.is_hearsay(governor)
        return clauses.subject(governor) if is_said and not (is_unsaid or is_impersonal) else None
