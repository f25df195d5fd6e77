"""Finds each event's date, from its own phrases of time, the verb that it follows, or its line of a log."""

import re
from bisect import bisect_right
from datetime import date

from frame_parsing.entities.entity_phrases import word_set
from frame_parsing.records import Span
from framesem.events.attitudes import Attitude, attitude_of
from framesem.events.clauses import Clauses
from framesem.events.date_phrases import CALENDAR_DAY, CLOCK, is_date, iso_date, iso_period, iso_time, opens_with_date
from framesem.events.status import Statuses

# A line that opens with a time, or a date and a time; that is a date and no more; or that dates a document or email.
_STAMP = re.compile(
    rf"^[-*•#>|\[( \t]*(?P<header>(?:date|sent): *|on (?=.*wrote:))?(?P<day>{CALENDAR_DAY})?(?:[T, ]+(?:at )?|\b)"
    rf"(?:(?P<time>{CLOCK})|(?(day)(?(header)|(?=\W*$|\]|:| [-–—|] ))|(?!))).*",
    re.IGNORECASE | re.MULTILINE,
)
# How a reply introduces the email that it quotes.
_QUOTED_EMAIL = re.compile(r"wrote:|\n\r?\n(?:.*\n)?[> *]*from:", re.IGNORECASE)
_ISO_DAY = r"\d{4}-\d\d-\d\d"
_REFUSING = ("decline", "refuse")
_SAME_IN_PAST = word_set("cut hit let put quit read set shut split")


class Dates:
    """The dates of a document's events. Without `today`, the document's own "Date:" line serves, if it has one.

    Each later "Date:" line, and each quoted email's, dates the text that follows it.
    """

    def __init__(self, clauses: Clauses, statuses: Statuses, today: date | None) -> None:
        self._clauses, self._statuses = clauses, statuses
        self._stamps: list[tuple[int, int, str]] = []
        self._written = [(0, today)]  # each part's offset, and the day on which it was written
        day, is_first = today.isoformat() if today else "", True
        for line in _STAMP.finditer(clauses.text):
            if line["day"]:
                day = iso_date(line["day"], self._written[-1][1], is_ahead=False) or ""
            if line["header"] and line["day"] and day:
                if is_first and not _QUOTED_EMAIL.search(clauses.text, 0, line.end()):
                    self._written = [(0, today or date.fromisoformat(day))]
                else:
                    self._written.append((line.start(), date.fromisoformat(day)))
                is_first = False
            self._stamps.append((*line.span(), day + (iso_time(line["time"] or "") or "")))
        # In order, since "the next day" counts from the last day that was named.
        self._found: dict[int, str | None] = {}
        self._last_day: date | None = None
        for word in sorted(clauses.events):
            if (found := self.event_date(word)) and re.match(_ISO_DAY, found):
                self._last_day = date.fromisoformat(found.partition("T")[0])

    def event_date(self, word: int) -> str | None:
        """Return a clause's date in ISO 8601. A time of day that has no date is as in "T09:14"."""
        if word not in self._found:
            self._found[word] = self._find(word)
        return self._found[word]

    def _today(self, word: int) -> date | None:
        place = bisect_right(self._written, self._clauses.words[word].start, key=lambda part: part[0])
        return self._written[place - 1][1]

    def _find(self, word: int) -> str | None:
        clauses, phrases, is_ahead = self._clauses, self._phrases(word), self._is_ahead(word)
        time, today = next(filter(None, map(iso_time, phrases)), ""), self._today(word)
        if any(map(opens_with_date, phrases)):
            days = (iso_date(phrase, today, is_ahead=is_ahead, last_day=self._last_day) for phrase in phrases)
            day = max(filter(None, days), key=len, default=None)
            return day + time if day and re.match(_ISO_DAY, day) else day
        stamp = self._stamp(word)
        if time:
            return (stamp or str(today or "")).partition("T")[0] + time
        if (shared := self._shares_time_of(word)) is not None:
            return self.event_date(shared)
        # The parser may take a line's time for the root of its sentence.
        above = (one for one in clauses.ancestors(word) if clauses.words[one].pos == "VERB")
        is_main = all(clauses.is_a(one, "root", "conj", "parataxis", "acl", "appos") for one in above)
        return stamp if is_main and not is_ahead and not clauses.is_a(word, "acl:relcl") else None

    def is_scheduled(self, word: int) -> bool:
        """Whether a clause in the present tense has a date in the future, as in "She leaves on Monday"."""
        if not (self._statuses.is_present(word) and self._is_ahead(word)):
            return False
        if not (found := self.event_date(word)):
            return any(re.search(r"\b(?:tomorrow|next)\b", phrase.lower()) for phrase in self._phrases(word))
        day, today = found.partition("T")[0], self._today(word)
        return today is not None and day > iso_period(today, "week" if "W" in day else "day")

    def _phrases(self, word: int) -> list[str]:
        """Return the phrases that may tell when: the time arguments, and any plain date that the network missed."""
        clauses, event = self._clauses, self._clauses.events.get(word)
        arguments = event.arguments if event else ()
        spans = [(one.start, one.end) for one in arguments if one.label == "ARGM-TMP"]
        for start, end in map(clauses.span_under, clauses.children(word, "obl", "advmod")):
            is_party = any(one.label[-1].isdigit() and one.start < end and start < one.end for one in arguments)
            if not is_party and is_date(clauses.text[start:end]):
                spans.append((start, end))
        # In "said on Monday it would close", Monday is the day of saying.
        head, openers = clauses.words[word].head, clauses.children(word, "mark", "nsubj")
        is_reported = clauses.is_a(word, "ccomp") and head is not None and head < word and openers
        first = clauses.words[openers[0]].start if is_reported else 0
        return [self._before_verb(span) for span in spans if span[0] >= first]

    def _before_verb(self, span: Span) -> str:
        """Return a phrase up to any clause in it, whose time is its own: "after the alarm rang at 9:14"."""
        words = (self._clauses.words[word] for word in self._clauses.words_in(span))
        return self._clauses.text[span[0] : next((word.start for word in words if word.pos == "VERB"), span[1])]

    def _stamp(self, word: int) -> str | None:
        """Return the date and time that open a word's line. A sentence on that line may open with a later time."""
        offset, sentence = self._clauses.words[word].start, self._clauses.sentence(word)
        place = bisect_right(self._stamps, offset, key=lambda stamp: stamp[0]) - 1
        if place < 0 or offset >= self._stamps[place][1]:
            return None
        stamp, own = self._stamps[place][2], re.match(rf"\W?{CLOCK}", sentence, re.IGNORECASE)
        return (stamp.partition("T")[0] + (iso_time(own[0]) or "") if own else stamp) or None

    def _shares_time_of(self, word: int) -> int | None:
        """Return the verb whose time is also this one's: "came on Monday and paid", "on Monday managed to pay"."""
        clauses, embedding = self._clauses, self._clauses.embedding(word)
        if embedding and embedding.form != "finite" and clauses.words[word].pos == "VERB":
            is_at_once = attitude_of(clauses, embedding) in (Attitude.DOES, Attitude.PREVENTS)
            return embedding.governor if is_at_once or clauses.frame(embedding.governor) == "Attempt" else None
        has_own_time = clauses.child_forms(word, "advmod") & {"later", "then", "earlier", "since", "eventually"}
        if has_own_time or (first := clauses.first_conjunct(word)) is None:
            return None
        # In "sold it in May and plans to leave", the tense changes.
        is_present = clauses.forms[word] != clauses.lemmas[word] and self._statuses.is_present(word)
        return None if is_present and not self._statuses.is_present(first) else first

    def _is_ahead(self, word: int) -> bool:
        """Whether a clause's tense looks to the future."""
        clauses, modal = self._clauses, self._statuses.modal(word)
        auxiliaries, head = clauses.child_forms(word, "aux"), clauses.words[word].head or 0
        if clauses.is_a(word, "advcl") and self._statuses.is_present(word) and self._statuses.modal(head) == "will":
            return self._statuses.status(word) == "possible"  # "If it has not come by Monday, I will call."
        if auxiliaries & {"have", "has", "had", "'ve", "’ve", "did", "was", "were"}:
            return modal == "will"
        if modal:
            return not (modal == "could" and clauses.is_negated(word))
        if (first := clauses.first_conjunct(word)) is not None:
            return self._is_ahead(first)
        embedding = clauses.embedding(word)
        if embedding and embedding.form != "finite":
            governor = embedding.governor
            is_at_once = self._shares_time_of(word) is not None and clauses.lemmas[governor] not in _REFUSING
            # "Is supposed to pay in May" looks ahead, and "was supposed to" looks back.
            if is_at_once or clauses.forms[governor] in ("supposed", "meant"):
                return self._is_ahead(governor)
            return embedding.form == "infinitive" or self._statuses.status(word) == "planned"
        if self._statuses.status(word) == "planned":
            return True
        if clauses.words[word].pos == "NOUN" and not clauses.is_a(word, "root") and not clauses.children(word, "cop"):
            # A noun has no tense, but "will vote at a meeting on Friday" lends it one.
            return clauses.is_a(word, "obl") and self._statuses.modal(head) == "will"
        # A headline tells the past in the present tense. "Cut" and "put" are most often past.
        is_sentence = clauses.sentence(word).rstrip("\"'”’)").endswith((".", "!", "?"))
        is_marked = bool(auxiliaries) or clauses.forms[word] not in _SAME_IN_PAST
        return is_sentence and is_marked and self._statuses.is_present(word) and not self._stamp(word)
