"""Finds an event's agent and patient where the parser gave none, its third party, and its amount."""

import re
from bisect import bisect_left

from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.records import Argument, Event, Span
from frame_parsing.text.quantities import Quantity, read_quantities
from framesem.events.clauses import Clauses

_MONEY = ("dollar", "euro", "pound sterling", "pound", "¥", "rupee", "franc")
_NOT_AMOUNTS = ("second", "month", "ordinal", "times", "clock", "date", "version")
# PropBank's tags for a role that is a property or a measure, and so no party.
_NOT_PARTIES = ("PRD", "EXT", "MNR", "TMP", "PRP", "CAU")


class Parties:
    """The parties and amounts of a document's events, as spans of its text."""

    def __init__(self, clauses: Clauses) -> None:
        self._clauses = clauses
        self._amounts = [one for one in read_quantities(clauses.text) if one.unit and one.unit.kind not in _NOT_AMOUNTS]

    def doer(self, event: Event) -> Span | None:
        """Return the agent or else, for "Acme ruled out selling" or "accused Moss of stealing", the one implied."""
        clauses, word = self._clauses, self._clauses.word_of(event)
        for phrase in clauses.children(word, "obl:agent"):
            if not event.agent_span and "by" in clauses.child_forms(phrase, "case"):
                return clauses.span_under(phrase)
        embedding = clauses.embedding(word)
        if not embedding or event.pos != "VERB" or clauses.children(word, "nsubj", "aux:pass"):
            return event.agent_span
        undergoers = clauses.children(embedding.governor, "obj", "iobj", "nsubj:pass")
        # After "accused Moss of", the network often gives the deed to the accuser.
        is_charge = undergoers and clauses.child_forms(word, "mark") & {"of", "from"}
        if event.agent_span and not is_charge:
            return event.agent_span
        doer = clauses.span_under(undergoers[0]) if undergoers else clauses.subject(embedding.governor)
        is_patient = doer and event.patient_span and _overlap(doer, event.patient_span)
        return None if is_patient or clauses.is_a(word, "csubj") else doer

    def undergoer(self, event: Event) -> Span | None:
        """Return the patient or else, for "Founded by Ann, Acme makes robots", the subject that a passive shares."""
        clauses, word = self._clauses, self._clauses.word_of(event)
        is_passive = clauses.is_a(word, "advcl", "conj") and clauses.children(word, "aux:pass", "obl:agent")
        if event.patient_span or not is_passive or clauses.children(word, "nsubj"):
            return event.patient_span
        return next(map(clauses.span_under, clauses.children(clauses.words[word].head or 0, "nsubj")), None)

    def third_party(self, event: Event) -> tuple[Span, str | None] | None:
        """Return the span of the buyer, recipient, source or the like, without its preposition, and its role."""
        taken = [span for span in (event.agent_span, event.patient_span, self.amount(event)) if span]
        for argument in event.arguments:
            span = argument.spans[0]
            if not any(_overlap(span, other) for other in taken) and self._is_party(event, argument):
                words = self._clauses.words_in(span)
                first = next((word for word in words if not self._clauses.is_a(word, "case", "fixed")), words.start)
                # A roleset describes a role at length, as in "person being paid, destination of attention".
                role = argument.role or re.split(r"[,(/]", argument.name or "")[0].strip() or None
                return (self._clauses.words[first].start, span[1]), role
        return None

    def _is_party(self, event: Event, argument: Argument) -> bool:
        clauses, head = self._clauses, self._clauses.names.head(argument.spans[0])
        if head is None or clauses.words[head].pos not in ("NOUN", "PRON", "PROPN") or clauses.is_a(head, "xcomp"):
            return False
        prepositions = clauses.child_forms(head, "case")
        if not argument.label[-1].isdigit():
            return argument.label in ("ARGM-GOL", "ARGM-DIR") and bool(prepositions & {"to", "from"})
        rolesets = Rolesets.load()
        role = rolesets.named(event.roleset).role(argument.label) if event.roleset in rolesets.ids else None
        if argument.label.startswith("R-") or (role and role.function in _NOT_PARTIES):
            return False
        is_object = not prepositions and clauses.is_a(head, "iobj", "obj", "nsubj:pass")
        is_goal = role is not None and role.function == "GOL" and bool(prepositions)
        return is_object or is_goal or bool(prepositions & {"to", "from", "with", "against"})

    def amount(self, event: Event) -> Span | None:
        """Return the event's sum of money, or else its percentage or measure."""
        clauses, word = self._clauses, self._clauses.word_of(event)
        start, end = clauses.sentence_of(event.target[0][0])[1]
        first, last = (bisect_left(self._amounts, offset, key=lambda one: one.start) for offset in (start, end))
        own = [one for one in self._amounts[first:last] if self._belongs(one, event, word)]
        if not own:
            return None
        best = min(own, key=lambda one: not (one.unit and one.unit.kind.startswith(_MONEY)))
        hedged = best.start - len(f"{best.hedge} ")  # "more than $5m"
        is_hedged = best.hedge and clauses.text[hedged : best.start].lower() == f"{best.hedge} "
        return hedged if is_hedged else best.start, best.end

    def _belongs(self, amount: Quantity, event: Event, word: int) -> bool:
        """Whether an amount is in the event's clause or in a role of it, with no other verb between."""
        clauses, span = self._clauses, (amount.start, amount.end)
        if (event.agent_span and _overlap(span, event.agent_span)) or not (words := clauses.words_in(span)):
            return False
        roles = [(one.start, one.end) for one in event.arguments if _overlap(span, (one.start, one.end))]
        for above in clauses.ancestors(words.start):
            if above == word or (
                roles and not _overlap(roles[0], (clauses.words[above].start, clauses.words[above].end))
            ):
                return True
            if clauses.words[above].pos == "VERB" or clauses.children(above, "cop"):
                return False
        return False


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
