"""Finds whether the text presents an event as a fact, or as denied, planned or possible."""

from typing import Literal

from frame_parsing.entities.entity_phrases import word_set
from framesem.events.attitudes import Attitude, attitude_of
from framesem.events.clauses import HEARSAY, Clauses, Embedding

Status = Literal["fact", "denied", "planned", "possible"]

# The status of a complement, when its governor is a fact and when that is denied.
_EFFECTS: dict[Attitude, tuple[Status, Status]] = {
    Attitude.KNOWS: ("fact", "fact"),
    Attitude.SAYS: ("fact", "possible"),
    Attitude.DOES: ("fact", "denied"),
    Attitude.DENIES: ("denied", "possible"),
    Attitude.PREVENTS: ("denied", "fact"),
    Attitude.PLANS: ("planned", "denied"),
    Attitude.BELIEVES: ("possible", "denied"),
    Attitude.DOUBTS: ("possible", "fact"),
    Attitude.WONDERS: ("possible", "possible"),
}
_HEDGES = word_set(
    "alleged allegedly apparent apparently attempted hopefully likely maybe perhaps possible possibly potential "
    "potentially presumably probably proposed purportedly reportedly rumored rumoured seemingly supposedly suspected"
)
_NOT_DONE = word_set("aborted almost canceled cancelled failed nearly")
_AHEAD = word_set("forthcoming future pending planned scheduled upcoming")
_CONDITIONS = word_set("assuming case if lest provided providing unless whether")
_TIMES = word_set("after before once soon until when")
_PRESUPPOSING = word_set("how what when where which who whom why")
_FUTURE = word_set("will shall must 'll ’ll wo")


class Statuses:
    """The status of each clause in a document."""

    def __init__(self, clauses: Clauses) -> None:
        self._clauses = clauses
        self._found: dict[int, Status] = {}

    def status(self, word: int) -> Status:
        """Return a clause's status: what its own words say, seen through all the clauses that embed it."""
        if word not in self._found:
            self._found[word] = "fact"  # A speech verb may hang on what it says, and so lead back here.
            self._found[word] = _combined(self._own(word), *self._context(word))
        return self._found[word]

    def modal(self, word: int) -> str | None:
        """Return a clause's modal verb, or the one that it shares, as in "will sell and leave"."""
        clauses = self._clauses
        event, first = clauses.events.get(word), clauses.first_conjunct(word)
        if own := (event and event.modal) or next(iter(clauses.child_forms(word, "aux") & _FUTURE), None):
            return "will" if own in ("'ll", "’ll", "wo") else own
        return None if first is None or clauses.forms[word] != clauses.lemmas[word] else self.modal(first)

    def _own(self, word: int) -> Status:
        clauses, modal = self._clauses, self.modal(word)
        modifiers, is_negated = clauses.child_forms(word, "advmod", "amod"), clauses.is_negated(word)
        if (first := clauses.first_conjunct(word)) is not None:
            modifiers |= clauses.child_forms(first, "advmod") & _HEDGES
        if modal in ("would", "should", "ought") and "have" in clauses.child_forms(word, "aux"):
            return "fact" if is_negated else "denied"  # "Should have paid" did not pay.
        is_hedged = modifiers & _HEDGES or ((source := clauses.source(word)) and clauses.forms[source] in HEARSAY)
        if is_hedged or modal in ("may", "might", "should", "ought") or self._is_condition(word):
            return "possible"
        if is_negated or modifiers & _NOT_DONE or self._has_yet_to(word):
            return "denied"
        if modal == "would":
            return "planned" if self._is_reported_future(word) else "possible"
        if modal in ("can", "could") or (modal == "must" and "have" in clauses.child_forms(word, "aux")):
            return "possible"
        if modal or modifiers & _AHEAD or self._is_order_or_aim(word):
            return "planned"
        is_conditional = self.is_present(word) and any(map(self._is_condition, clauses.children(word, "advcl")))
        return "possible" if is_conditional else "fact"

    def _context(self, word: int) -> tuple[Status, bool]:
        """Return the status that a clause gets from those around it, and whether it is somebody's statement."""
        clauses, head = self._clauses, self._clauses.words[word].head
        if embedding := clauses.embedding(word):
            return self._as_complement(word, embedding), embedding.form == "finite"
        if head is None or not clauses.is_a(word, "conj", "advcl"):
            return "fact", False
        if clauses.is_a(word, "conj"):
            is_in_condition = self._is_condition(head) and not clauses.is_a(head, "root")
            return ("possible", False) if is_in_condition else self._context(head)
        marks = clauses.child_forms(word, "mark", "advmod")
        if marks & _TIMES and self.is_present(word) and self.status(head) in ("planned", "possible"):
            return "possible", False  # "We will ship when Acme pays."
        is_manner = not clauses.children(word, "nsubj") and marks <= {"by"} and self.status(head) != "denied"
        return (self.status(head) if is_manner else "fact"), False

    def _as_complement(self, word: int, embedding: Embedding) -> Status:
        clauses, outer = self._clauses, self.status(embedding.governor)
        attitude = attitude_of(clauses, embedding)
        if clauses.words[word].pos == "NOUN" and not clauses.children(word, "cop"):
            # "Will review the sale" takes the sale for granted. "Will make a sale" and "cancelled the sale" do not.
            if self._has_light_verb(word) and not clauses.is_negated(word):
                return outer
            if attitude in (None, Attitude.KNOWS, Attitude.SAYS, Attitude.DOES) or clauses.is_negated(word):
                return "fact"
        if attitude is None:
            return outer
        is_past = embedding.form == "finite" and not (self.modal(word) or self.is_present(word))
        if attitude is Attitude.PLANS and is_past:
            attitude = Attitude.SAYS  # "Promised that it had paid"
        if attitude is Attitude.SAYS and outer == "possible" and self.modal(embedding.governor) == "can":
            outer = "fact"  # "I can confirm that"
        is_claim = clauses.words[embedding.governor].pos == "NOUN" and attitude in (Attitude.SAYS, Attitude.WONDERS)
        if outer == "denied" and is_claim:
            return "denied"  # "She rejected claims that she lied."
        # "Will say that it paid" leaves the paying past, and "may say that it paid" makes it doubtful.
        is_carried = outer == "possible" or (outer == "planned" and attitude is Attitude.DOES)
        return outer if is_carried and attitude is not Attitude.KNOWS else _EFFECTS[attitude][outer == "denied"]

    def _is_condition(self, word: int) -> bool:
        """Whether a clause is a condition or a question. "Why did Acme pay?" takes the paying for granted."""
        clauses = self._clauses
        if clauses.child_forms(word, "mark") & _CONDITIONS:
            return True
        auxiliaries, subjects = clauses.children(word, "aux", "cop"), clauses.children(word, "nsubj")
        is_inverted = bool(auxiliaries and subjects and auxiliaries[0] < subjects[0])
        if clauses.is_a(word, "advcl"):
            return is_inverted  # "Had Acme paid"
        is_asked = "?" in clauses.child_forms(word, "punct") or (is_inverted and "?" in clauses.sentence(word))
        opening = clauses.forms[clauses.names.phrases.first[word] : word][:2]
        return is_asked and _PRESUPPOSING.isdisjoint(opening)

    def _is_order_or_aim(self, word: int) -> bool:
        """Whether a clause is an imperative, a purpose ("sold it to raise cash") or a headline's "Acme to cut"."""
        clauses = self._clauses
        if clauses.words[word].pos != "VERB" or clauses.embedding(word):
            return False
        marks = clauses.child_forms(word, "mark")
        if "to" in marks or marks == {"so", "that"}:
            return "only" not in clauses.child_forms(word, "advmod")
        is_bare = clauses.forms[word] == clauses.lemmas[word] and not clauses.children(word, "nsubj", "aux", "expl")
        return is_bare and clauses.is_a(word, "root")

    def is_present(self, word: int) -> bool:
        """Whether a clause is in the present tense, as far as its spelling shows."""
        finite = next(iter(self._clauses.children(word, "aux")), word)
        form = self._clauses.forms[finite]
        return form in (self._clauses.lemmas[finite], "are") or (form.endswith("s") and form != "was")

    def _is_reported_future(self, word: int) -> bool:
        """Whether "would" is the past of "will", as in "said that it would pay", and hangs on no condition."""
        clauses = self._clauses
        clause = next(one for one in clauses.ancestors(word) if not clauses.is_a(one, "conj"))
        return bool(clauses.embedding(clause)) and not any(map(self._is_condition, clauses.children(word, "advcl")))

    def _has_yet_to(self, word: int) -> bool:
        return self._clauses.forms[max(word - 2, 0) : word] == ["yet", "to"]

    def _has_light_verb(self, word: int) -> bool:
        event = self._clauses.events.get(word)
        return any(argument.label == "ARGM-LVB" for argument in (event.arguments if event else ()))


def _combined(own: Status, context: Status, is_statement: bool) -> Status:
    if context == "fact":
        return own
    if context == "denied":
        return "fact" if own == "denied" else "denied"
    # Who "claims that he did not pay" denies it, but "if he does not pay" denies nothing.
    if own == "denied" and (context == "planned" or is_statement):
        return "denied"
    return "possible" if own == "possible" else context
