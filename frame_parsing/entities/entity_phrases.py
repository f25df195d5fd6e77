"""Finds the proper names, appositions and extents of noun phrases in a dependency parse."""

from collections.abc import Sequence

from frame_parsing.records import Span, Word


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


LEGAL_FORMS = word_set("ab ag bv co corp corporation gmbh inc limited llc llp ltd nv plc pty sa")
# Titles that the parser may take for part of a name. It marks most others as `nmod:desc`.
_TITLES = word_set(
    "ceo cfo chairman chairwoman chancellor chief cllr constable councillor cto dame deputy detective director dr "
    "executive governor inspector judge manager mayor minister miss mr mrs ms mx officer president prof professor rep "
    "secretary sen senator sergeant sgt sir spokesman spokeswoman vice"
)
# A name goes on through "of" after these, even without an article, and through "'s" before them.
_INSTITUTIONS = word_set(
    "bank board church city college court department hospital institute ministry office school university"
)
_WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_NOT_TELLING = word_set("ADP CCONJ DET PART PUNCT")
_IN_NAME = word_set("amod compound flat nmod:desc nummod")
_BEFORE_NOUN = _IN_NAME | {"det", "det:predet", "nmod:poss"}
_AFTER_NOUN = word_set("compound flat nmod nummod")
# Deeper phrases are cut, so that a list read as one chain costs no more than its length.
_DEEPEST = 4


class Phrases:
    """The words of a text as trees. Words are named by their index, and a phrase by its head word.

    Proper names are found from neighbouring words, since the arcs inside them are often wrong.
    """

    def __init__(self, text: str, words: Sequence[Word]) -> None:
        self.text, self.words = text, words
        self.forms = [text[word.start : word.end].lower() for word in words]
        self.children: list[list[int]] = [[] for _ in words]
        # The first and last word of each subtree.
        self.first, self.last = list(range(len(words))), list(range(len(words)))
        for index, word in enumerate(words):
            if word.head is not None:
                self.children[word.head].append(index)
                self.first[word.head] = min(self.first[word.head], self.first[index])
        for index in reversed(range(len(words))):
            if self.children[index]:
                self.last[index] = max(index, self.last[self.children[index][-1]])
        # Each word of a proper name maps to the whole name, and to the name's head.
        self.names: dict[int, range] = {}
        self._name_heads: dict[int, int] = {}
        for index, word in enumerate(words):
            if word.pos == "PROPN" and index not in self.names and not self.is_title(index):
                self._add_name(index)

    def top(self, word: int) -> int:
        """Return the head of the name that a word is in, or else the word itself."""
        return self._name_heads.get(word, word)

    def dependents(self, head: int) -> list[int]:
        """Return the words that depend on a head, or on any word of its name, in order."""
        name = self.names.get(head)
        if name is None:
            return self.children[head]
        return sorted(child for word in name for child in self.children[word] if child not in name)

    def conjuncts(self, head: int) -> list[int]:
        """Return the heads of the noun phrases that are joined to this one."""
        joined = (self.top(child) for child in self.dependents(head) if self.words[child].dep == "conj")
        return [word for word in joined if self.words[word].pos in ("NOUN", "PROPN", "PRON") and word > head]

    def is_title(self, word: int) -> bool:
        """Whether a word is a title or description before a name, as in "Dr Patel" and "retailer Halden"."""
        dep, head = self.words[word].dep, self.words[word].head or 0
        if head > word and (dep == "nmod:desc" or (dep == "compound" and self.has_surname(head))):
            return True
        return self.forms[word].rstrip(".") in _TITLES and self._is_capitalised(word + 1)

    def is_plural(self, word: int) -> bool:
        return self.words[word].pos == "NOUN" and self.forms[word] != (self.words[word].lemma or "").lower()

    def title(self, head: int) -> int | None:
        """Return the word before a name, if it says what the name's bearer is."""
        if head not in self.names or (word := self.names[head].start - 1) < 0:
            return None
        before, name = self.words[word], self.words[head]
        is_tied = before.head in self.names[head] or (name.head is not None and _place(before) == _place(name))
        return word if self.is_title(word) or (before.pos == "NOUN" and is_tied) else None

    def appositions(self, head: int) -> list[int]:
        """Return the heads of the phrases beside this one that mean the same, as in "Ann Moss, the founder"."""
        return [self.top(child) for child in self.dependents(head) if self._is_apposition(head, child)]

    def extent(self, head: int, *, core: bool = False, depth: int = 0) -> range:
        """Return the words of a noun phrase, without its preposition, clauses, appositions and conjuncts.

        Its `core` keeps only the later modifiers that identify it: "the head of sales", "a stake in Halden".
        """
        own = self.names.get(head, range(head, head + 1))
        start, stop = own.start, own.stop
        dependents = self.dependents(head)
        for child in reversed(dependents):
            if child < start and self.words[child].dep in _BEFORE_NOUN and not self._is_apposition(head, child):
                start = self.first[child]
        for child in dependents:
            is_next = child >= stop and self.words[child].dep in _AFTER_NOUN and self.first[child] == stop
            is_part = is_next and self.forms[stop] not in ",(:" and not self._is_apposition(head, child)
            if is_part and depth < _DEEPEST and (not core or self._identifies(child)):
                stop = max(stop, self.extent(self.top(child), core=core, depth=depth + 1).stop)
        return range(start, stop)

    def span(self, words: range) -> Span:
        return self.words[words.start].start, self.words[words[-1]].end

    def has_surname(self, word: int) -> bool:
        later = (child for child in self.children[word] if self.words[child].dep == "flat")
        return any(self.words[one].pos == "PROPN" and self.forms[one].rstrip(".") not in LEGAL_FORMS for one in later)

    def _identifies(self, modifier: int) -> bool:
        preposition = self.forms[self.first[modifier]]
        is_named = modifier in self.names and preposition in ("at", "for", "in")
        return self.words[modifier].dep != "nmod" or preposition == "of" or is_named

    def _is_apposition(self, head: int, child: int) -> bool:
        word = self.words[child]
        if word.dep == "nmod:desc":
            return head in self.names and self.forms[self.names[head].start - 1] == "," and child < head
        if word.dep == "nmod":  # The parser's reading of some descriptions, as in "the firm Calder Partners".
            is_next = child in self.names and self.first[child] == self.names[child].start == head + 1
            return is_next and head not in self.names
        if word.dep != "appos" or word.pos not in ("NOUN", "PROPN") or self.words[head].pos not in ("NOUN", "PROPN"):
            return False
        around = self.forms[max(self.first[child] - 1, 0) : self.first[child] + 1]
        if ":" in around or self.is_plural(head) != self.is_plural(child):
            return False
        has_article = any(self.words[one].dep in ("det", "nmod:poss") for one in self.dependents(self.top(child)))
        if head in self.names and child in self.names:
            # "Leeds, England" is two places, and "Ann Moss (Halden)" a person and her employer.
            return is_acronym(self.name_words(child), self.name_words(head))
        return head in self.names or child in self.names or has_article

    def name_words(self, head: int) -> tuple[str, ...]:
        """Return the words that tell a name from others, in lower case: no legal form, preposition or punctuation."""
        name = self.names.get(head, ())
        forms = [self.forms[word].replace(".", "") for word in name if self.words[word].pos not in _NOT_TELLING]
        return tuple(form for form in forms if form not in LEGAL_FORMS) or tuple(forms)

    def _add_name(self, start: int) -> None:
        stop = start + 1
        while step := self._next_in_name(start, stop):
            stop += step
        while start and self._opens_name(start - 1, stop):
            start -= 1
        name = range(start, stop)
        tops = [word for word in name if self.words[word].head not in name]
        head = max(tops, key=lambda word: (self.words[word].pos in ("NOUN", "PROPN"), word), default=start)
        self.names |= dict.fromkeys(name, name)
        self._name_heads |= dict.fromkeys(name, head)

    def _opens_name(self, index: int, stop: int) -> bool:
        """Whether a word that is not tagged as a name opens the one after it, as in "Northern Rail"."""
        word = self.words[index]
        if index in self.names or word.dep not in _IN_NAME or not index < (word.head or 0) < stop:
            return False
        is_person = self.has_surname(word.head or 0)
        return self._is_capitalised(index) and not (is_person or self.is_title(index) or self.forms[index] == "former")

    def _next_in_name(self, start: int, stop: int) -> int:
        """Return how many words from `stop` on continue the name that begins at `start`."""
        if stop == len(self.words) or self.forms[stop] in _WEEKDAYS or self.is_title(stop):
            return 0
        before, word, form = self.words[stop - 1], self.words[stop], self.forms[stop]
        is_tied = word.dep in _IN_NAME and start <= (word.head or 0) < stop
        if word.pos != "PUNCT" and self._is_capitalised(stop):
            leads_on = before.dep in _IN_NAME and (before.head or 0) >= stop
            is_twin = word.pos == "PROPN" and word.head is not None and _place(word) == _place(before)
            return is_tied or leads_on or is_twin or form.rstrip(".") in LEGAL_FORMS
        if (is_tied and word.dep == "flat") or form == "plc":
            return 1
        if not self._is_capitalised(stop + 1):
            return 0
        if word.pos == "PART":
            return 2 * (self.forms[stop + 1] in _INSTITUTIONS - {"bank", "board", "office"})
        if form in ("of", "for"):
            has_article = any(self.words[child].dep == "det" for child in self.children[stop - 1])
            is_modifier = self.words[word.head or 0].head == stop - 1 and self.forms[stop + 1] not in _WEEKDAYS
            return 2 * (is_modifier and (has_article or self.forms[stop - 1] in _INSTITUTIONS))
        is_hyphen = form == "-" and before.end + 1 == self.words[stop + 1].start
        return 2 * (is_hyphen or form == "&" or (form == "," and self.forms[stop + 1].rstrip(".") in LEGAL_FORMS))

    def _is_capitalised(self, word: int) -> bool:
        """Whether there is such a word, and it begins with a capital or a digit."""
        return word < len(self.words) and ((first := self.text[self.words[word].start]).isupper() or first.isdigit())


def is_acronym(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether a name of one word is the initials of a longer one."""
    return len(short) == 1 < len(full) and short[0] == "".join(word[:1] for word in full)


def _place(word: Word) -> tuple[int | None, str | None]:
    return word.head, word.dep
