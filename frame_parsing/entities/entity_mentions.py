"""Finds the mentions of a parsed text, and describes each by its syntax and its words."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from frame_parsing.entities.entity_phrases import LEGAL_FORMS, Phrases, word_set
from frame_parsing.entities.entity_speakers import Speech, find_speech
from frame_parsing.network.parser_entities import TRAIT_ROWS
from frame_parsing.records import AnnotationFields

HE, SHE, IT, THEY, I, WE, YOU, THIS, THESE, COMPANY, PUBLIC_BODY = range(1, 12)  # noqa: E741


def _kinds(listed: dict[int, str]) -> dict[str, int]:
    return {form: kind for kind, forms in listed.items() for form in forms.split()}


_PRONOUNS = _kinds(
    {
        HE: "he him his himself",
        SHE: "she her hers herself",
        IT: "it its itself",
        THEY: "they them their theirs themselves",
        I: "i me my myself",
        WE: "we us our ours ourselves",
        YOU: "you your yours yourself yourselves",
        THIS: "this that",
        THESE: "these those",
    }
)
# What a noun, a title or a word of a name shows its bearer to be. The head's small training set confuses these.
_KINDS = _kinds(
    {
        HE: "brother father husband lord man mr sir son spokesman",
        SHE: "dame daughter lady miss mother mrs ms sister spokeswoman wife woman",
        COMPANY: "airline automaker carmaker chipmaker company drugmaker firm holdings insurer manufacturer retailer "
        f"startup utility {' '.join(LEGAL_FORMS)}",
        PUBLIC_BODY: "authority commission council court government inspectorate ministry regulator tribunal watchdog",
    }
)
# These tell only at the end of a name: "the agency" may be a firm.
_KINDS_OF_NAMES = _KINDS | dict.fromkeys(["administration", "agency", "board", "department", "office"], PUBLIC_BODY)
_NOT_A_HEAD = word_set("compound fixed flat goeswith nmod:desc nummod")
_MODIFIERS = word_set("amod compound flat nmod nmod:poss nummod")
_DEFINITE = word_set("both that the these this those")
_OBJECTS = word_set("iobj obj obl:agent")
_CLAUSES = word_set("ccomp csubj xcomp")
# How far a speaker's phrase is taken to reach beyond its head, as in "Ann Moss, the head of Halden".
_SPEAKER_WORDS = 8
# The most words kept of a name, and of a noun's modifiers.
BAG = 4


class Mention(NamedTuple):
    """A noun phrase with its appositions, or a pronoun. Words are indices; strings are hashes, and 0 is none."""

    head: int
    is_group: bool  # "Ann and Bo", as against its first part
    first: int
    last: int
    sentence: int
    governor: int
    clause_first: int  # the governor's subtree
    clause_last: int
    subject: int  # of the verb whose object it is, which it cannot refer to, or else -1
    dep: int
    is_subject: bool
    is_plural: bool
    is_definite: bool
    pronoun: int
    kind: int  # its pronoun, or what its words show it to be
    noun: int  # the lemma of its common noun, or of its title
    wording: int  # all its words but the article
    article: int
    occurrence: int  # how many earlier mentions have its last name, or else its noun or pronoun
    initials: int
    owner: int  # the last name of the mention that it is part of: "Moss" for "Halden" in "Halden chief Ann Moss"
    speech: int  # the first word of the quotation or turn that it is in
    is_quoted: bool
    speaker: int
    speaker_name: int
    name: tuple[int, ...]  # [BAG]
    last_name: int
    modifiers: tuple[int, ...]  # [BAG]
    read_words: tuple[int, int, int]  # whose states are read: its head, its other noun or name, and its governor
    spelled_words: tuple[int, int]  # whose embeddings are read: the start of its name, and its noun or name's end
    traits: tuple[int, ...]  # rows of the head's table


class TextMentions:
    """The mentions of one text, in the order in which they are linked. Each can refer only to an earlier one."""

    def __init__(self, annotation: AnnotationFields) -> None:
        self.phrases = phrases = Phrases(annotation.text, annotation.words)
        starts = [start for start, _ in annotation.sentences]
        self._sentences = [bisect_right(starts, word.start) for word in phrases.words]
        self._roots = {self._sentences[index]: index for index, word in enumerate(phrases.words) if word.head is None}
        heads = [index for index in range(len(phrases.words)) if self._is_head(index)]
        self.appositions = {head: phrases.appositions(head) for head in heads}
        # Each apposition maps to the phrase that it stands beside.
        self._beside = {part: head for head in heads for part in self.appositions[head]}
        heads = [head for head in heads if head not in self._beside]
        self._speech = find_speech(phrases, heads, self._sentences)
        self._seen: Counter[int] = Counter()
        self._first_names: dict[str, int] = {}  # by surname, the latest
        mentions = [self._describe(head, is_group) for head in heads for is_group in self._readings(head)]
        self.mentions = sorted(mentions, key=self._turn)

    def head_of(self, word: int) -> int:
        """Return the head of the mention that a word of a name, a title or an apposition belongs to."""
        word = self.phrases.top(word)
        if self.phrases.words[word].dep == "nmod:desc":
            word = self.phrases.top(self.phrases.words[word].head or 0)
        return self._beside.get(word, word)

    def name_of(self, head: int) -> int | None:
        """Return the head of a mention's proper name, which may be its apposition."""
        return next((word for word in (head, *self.appositions.get(head, ())) if word in self.phrases.names), None)

    def _is_head(self, index: int) -> bool:
        phrases, word = self.phrases, self.phrases.words[index]
        if index in phrases.names:
            return phrases.top(index) == index and word.dep not in ("flat", "goeswith")
        if word.pos == "PRON":
            is_relative = phrases.forms[index] == "that" and phrases.words[word.head or 0].dep == "acl:relcl"
            return phrases.forms[index] in _PRONOUNS and not is_relative
        if word.pos not in ("NOUN", "NUM") or word.dep in _NOT_A_HEAD:
            return False
        return phrases.title(phrases.top(index + 1)) != index

    def _readings(self, head: int) -> tuple[bool, ...]:
        is_joined = self.phrases.words[head].dep != "conj" and self.phrases.conjuncts(head)
        return (True, False) if is_joined else (False,)

    def _describe(self, head: int, is_group: bool) -> Mention:
        phrases, words, forms = self.phrases, self.phrases.words, self.phrases.forms
        word, speech = words[head], self._speech[head]
        governor = head if word.head is None else self.head_of(word.head)
        named = None if is_group else self.name_of(head)
        title = None if named is None else phrases.title(named)
        parts = (head, *self.appositions[head])
        noun = next((part for part in parts if part not in phrases.names), title)
        name = () if named is None else phrases.name_words(named)
        pronoun = _PRONOUNS.get(forms[head], 0) if word.pos == "PRON" and not is_group else 0
        lemma = "" if noun is None or pronoun or is_group else (words[noun].lemma or "").lower()
        dependents = phrases.dependents(head)
        by_dep = {words[child].dep: forms[child] for child in dependents}
        modifiers = [head, *phrases.conjuncts(head)] if is_group else phrases.children[head if noun is None else noun]
        extent = phrases.names[named] if named is not None else range(head, head + 1)
        is_plural = is_group or phrases.is_plural(head)
        ending = forms[extent[-1]].rstrip(".")
        of_name = _KINDS_OF_NAMES.get(ending, 0) if name and not phrases.has_surname(head) else 0
        kind = pronoun or _KINDS.get(lemma.rstrip("."), 0) * (not is_plural) or of_name * (of_name >= COMPANY)
        if len(name) > 1:
            self._first_names[name[-1]] = extent.start
        # A surname shows no gender, so "Price" is read with the first name of an earlier "Gemma Price".
        opening = self._first_names.get(name[-1], extent.start) if name and not kind else extent.start
        key = hash(name[-1] if name else lemma or pronoun)
        traits = (
            ("kind", "group" if is_group else "name" if name else forms[head] if pronoun else word.pos),
            ("known", kind),
            ("dep", word.dep),
            ("governor", words[governor].dep),
            ("article", by_dep.get("det") or "nmod:poss" in by_dep, bool(name)),
            ("preposition", by_dep.get("case")),
            ("number", is_plural, "nummod" in by_dep),
            ("name", min(len(name), 3), bool(lemma), ending in LEGAL_FORMS),
            ("title", title is not None and words[title].pos == "PROPN" and forms[title].rstrip(".")),
            ("modified", "amod" in by_dep or "compound" in by_dep, "nmod" in by_dep, "acl:relcl" in by_dep),
            ("predicate", "cop" in by_dep, any(words[one].dep in _CLAUSES for one in phrases.children[governor])),
            ("speech", speech.is_quoted, speech.speaker >= 0, pronoun),
            ("seen", min(self._seen[key], 3), bool(name), bool(pronoun)),
            ("place", min(self._sentences[head], 3), word.dep == "nsubj"),
        )
        self._seen[key] += 1
        return Mention(
            head=head,
            is_group=is_group,
            first=phrases.first[head],
            last=phrases.last[head] if is_group or "conj" not in by_dep else phrases.extent(head)[-1],
            sentence=self._sentences[head],
            governor=governor,
            clause_first=phrases.first[governor],
            clause_last=phrases.last[governor],
            subject=self._subject(governor)
            if word.dep in _OBJECTS and not forms[head].endswith(("self", "selves"))
            else -1,
            dep=hash(word.dep),
            is_subject=(word.dep or "").startswith("nsubj"),
            is_plural=is_plural,
            is_definite=not name and (by_dep.get("det") in _DEFINITE or "nmod:poss" in by_dep),
            pronoun=pronoun,
            kind=kind,
            noun=hash(lemma),
            wording=hash(tuple(forms[one] for one in phrases.extent(head) if words[one].dep != "det")),
            article=hash(by_dep.get("det") or by_dep.get("nmod:poss") or ""),
            occurrence=self._seen[key] - 1,
            initials=hash("".join(part[:1] for part in name)) if len(name) > 1 else 0,
            owner=self._last_name(governor) if word.dep in _MODIFIERS else 0,
            speech=speech.words.start,
            is_quoted=speech.is_quoted,
            speaker=speech.speaker,
            speaker_name=self._speaker_name(speech),
            name=_bag(name[:-1][: BAG - 1] + name[-1:]),
            last_name=hash(name[-1]) if name else 0,
            modifiers=_bag([forms[one] for one in modifiers if is_group or words[one].dep in _MODIFIERS][:BAG]),
            read_words=(head, named if noun == head and named is not None else noun or extent[-1], governor),
            spelled_words=(opening, extent[-1] if noun is None else noun),
            traits=tuple(map(_trait_row, traits)),
        )

    def _turn(self, mention: Mention) -> tuple[int, bool]:
        """Return a mention's place in the order of linking. A pronoun waits for a later mention that it may mean."""
        if mention.speaker > mention.head and (mention.pronoun == I or (mention.pronoun == WE and mention.is_quoted)):
            return mention.speaker + _SPEAKER_WORDS, True
        if HE <= mention.pronoun <= THEY and not mention.is_quoted:
            # As in "In its report, the bank said".
            subject = self._subject(self._roots[mention.sentence])
            if subject >= 0 and self.phrases.first[subject] > mention.head:
                return subject, True
        return mention.head, False

    def _subject(self, verb: int) -> int:
        """Return the head of a verb's subject, which it may share with an earlier verb, or -1."""
        words, children = self.phrases.words, self.phrases.children
        own = [child for child in children[verb] if words[child].dep in ("nsubj", "nsubj:pass")]
        if own:
            return self.head_of(own[-1])
        first = words[verb].head or 0
        has_object = any(words[child].dep in _OBJECTS for child in children[first])
        is_shared = words[verb].dep == "conj" or (words[verb].dep == "xcomp" and not has_object)
        return self._subject(first) if is_shared else -1

    def _last_name(self, word: int) -> int:
        named = self.name_of(self.head_of(word))
        return 0 if named is None else hash(self.phrases.name_words(named)[-1])

    def _speaker_name(self, speech: Speech) -> int:
        return self._last_name(speech.speaker) if speech.speaker >= 0 else 0


def _bag(strings: Iterable[str]) -> tuple[int, ...]:
    return (*map(hash, strings), *(0,) * BAG)[:BAG]


@lru_cache(TRAIT_ROWS)
def _trait_row(trait: Sequence[object]) -> int:
    return crc32(repr(trait).encode()) % TRAIT_ROWS
