"""Split English prose into sentences and Universal Dependencies words, as spans of that text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from frame_parsing.records import Span

# Abbreviations that a name or a number follows, so that their full stop never ends a sentence.
_TITLES = "mr|mrs|ms|messrs|dr|prof|rev|gov|sen|rep|lt|col|sgt|capt|maj|adm|cmdr|st|mt|ft|vs|cf|approx|dept|ph\\.d"
_ABBREVIATIONS = "inc|corp|co|ltd|bros|jr|sr|etc|ave|blvd|rd|jan|feb|aug|sept?|oct|nov|dec|ext|tel|lbs|oz|calif|al"
_BEFORE_NUMBER = "no|nos|fig|vol|pp?|mar|apr|jun|jul|sec|art|ch"
_CAPITALISED_TITLES = "Gen|Hon|Pres"
_OPENING_WORDS = (
    "A|An|The|This|That|These|Those|There|I|We|You|He|She|It|They|My|Our|Your|His|Her|Its|Their|"
    "But|And|However|If|When|What|Why|How|Who|In|Then|So|Please|After|Both|Each|Some|Everyone|Nobody"
)
# After these a capital letter is a name, as in "Warehouse B.", and not somebody's initial.
_LETTERED = (
    "aisle|annex|apartment|appendix|area|basement|bay|berth|block|boiler|building|cabin|carriage|category|class|"
    "cluster|coach|column|company|concourse|deck|depot|dock|entrance|exhibit|exit|figure|flat|floor|form|gate|grade|"
    "group|hall|hangar|hepatitis|item|lab|lane|level|line|lot|model|node|option|part|phase|pier|plan|plant|"
    "platform|point|product|pump|rack|reactor|room|route|row|schedule|section|sector|series|server|shed|shift|side|"
    "site|size|stand|station|studio|suite|table|tank|team|terminal|tier|tower|type|unit|version|vitamin|ward|"
    "warehouse|wing|zone"
)
_NOT_LETTERED = "".join(f"(?<!\\b{noun} ..)" for noun in _LETTERED.split("|"))
# The treebank keeps these prefixes on their word, and splits at every other hyphen.
_PREFIXES = "anti|bi|co|counter|de|e|ex|inter|mid|mis|multi|neo|non|post|pre|pro|re|semi|sub|tri|un|vice"
_NEGATED = "do|does|did|ca|wo|is|are|was|were|has|have|had|would|could|should|ai"
_UNITS = "am|pm|k|m|mm|cm|km|kg|mg|ml|lbs?|oz|ft|mph|gb|mb|hrs?|mins?|yrs?"

_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u065f\u0900-\u0903\u093a-\u094f\u00ad"
_LETTER = f"[\\w{_MARKS}]"
_END = f"(?!{_LETTER})"
_APOSTROPHE = "['’´`]"
_CLITIC = f"{_APOSTROPHE}(?:s|m|d|re|ve|ll){_END}"
_NOT = f"n{_APOSTROPHE}t{_END}"
_EMOJI_TAIL = "[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_INVISIBLE = "\\s\\x00-\\x1f\\x7f-\\x9f\u200b-\u200f\u202a-\u202e\u2060\ufeff"

# The first alternative that matches wins. Every look-ahead is bounded, so the time is linear in the text.
_WORD = re.compile(
    "|".join(
        [
            f"(?:can(?=not{_END})|(?:gon|wan)(?=na{_END})|got(?=ta{_END})|(?:{_NEGATED})(?=nt{_END}))",
            f"(?:i(?=(?:m|ve){_END})|(?:that|what|there)(?=s{_END})|(?:you|they)(?=(?:re|ve){_END}))",
            r"[a-z]++(?=[ ,]|\Z)",  # most words, early
            r"(?:https?://|ftp://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]}'’”]",
            r"\w[\w.+-]{0,63}@\w[\w-]*(?:\.[\w-]+)*",
            r"\w[\w.-]{0,63}\.(?:com|org|net|edu|gov|io|html?|pdf|docx?|xlsx?|txt|jpe?g|png)\b(?:/[\w/.-]*\w)?",
            r"(?<!\w)[@#][a-z_]\w*",
            f"(?:[a-z]\\.){{2,6}}|(?:[a-z]\\.){{1,5}}[a-z]{_END}",
            f"(?:{_TITLES}|{_ABBREVIATIONS}|(?-i:{_CAPITALISED_TITLES}))\\.(?!\\.)",
            # After a question or "said", "No." is an answer and not "number".
            f"(?:{_BEFORE_NUMBER})\\.(?= ?\\d)(?<!\\?\\sno\\.)(?<!said (?-i:no)\\.)",
            f"(?-i:[A-HJ-Z]\\.(?= [A-Z])(?! (?:{_OPENING_WORDS})[ ,'’])){_NOT_LETTERED}",
            f"(?:w/o|b/c|n/a){_END}|w/(?= )|c\\+\\+|[cf]#|(?-i:[A-Z]{{1,2}}&[A-Z]{{1,2}}){_END}",
            r"(?:\d{3}-)?\d{3}-\d{4}(?!\d)|\d{1,4}[/-]\d{1,2}[/-]\d{2,4}(?!\d)",
            f"\\d{{1,9}}(?:[.,:]\\d{{1,9}}){{0,3}}(?=(?:{_UNITS}){_END})",
            f"\\d+(?:[.,:]\\d+)+|{_APOSTROPHE}\\d\\ds?{_END}(?!{_APOSTROPHE})",
            f"{_NOT}|{_CLITIC}|{_APOSTROPHE}em{_END}",
            f"{_LETTER}{{1,12}}?(?={_NOT})",
            f"(?:(?:{_PREFIXES})-(?=[a-z]))?{_LETTER}+(?:(?!{_CLITIC})['’]{_LETTER}+)*",
            f"-[lr][rsc]b-|[:;=]-?[()dp]+{_END}|<3{_END}",
            r"[.!?…]+|``|''|-+>?|[*=+~<>#/$]+",
            "[\U0001f1e6-\U0001f1ff]{2}",
            f"[^{_INVISIBLE}]{_EMOJI_TAIL}(?:\u200d[^\\w{_INVISIBLE}]{_EMOJI_TAIL})*",
        ]
    ),
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
ENDS_WITH_STOP = re.compile(r"[.!?…。！？][\"'”’)\]»]{0,3}(?: ?\[\d{1,3}\]){0,5}$")
_STOP = re.compile(r"[.!?…。！？]+")
_MAY_END = re.compile(f"(?:{_ABBREVIATIONS}|(?:[a-z]\\.)+[a-z])\\.", re.IGNORECASE)
_LIST_MARKER = re.compile(r"[-*•–]\s|\d{1,2}[.)]\s")
_LOG_LINE = re.compile(r"\[?\d{1,4}[-/:]\d\d|\d+,[^\s\d]")  # opens with a date, a time or a row's id
_CLOSERS = {'"', "'", "''", "”", "’", ")", "]", "»"}
_OPENS = re.compile(_OPENING_WORDS)
_VERB = (
    "(?:[a-z]{2,}ed|is|are|was|were|has|have|had|did|does|will|would|can|could|"
    "said|says|went|came|left|took|made|got|gave|saw|paid|sold|bought|met|flew|ran|won|lost|kept|lives?|works?)"
)
# Names that go on from an abbreviation, as in "the U.S. Army", "Acme Inc. President" and "5 p.m. Monday".
_GOES_ON = (
    "Army|Navy|Air|Marines?|Senate|House|Congress|Court|Supreme|Government|Department|Treasury|Embassy|Capitol|Open|"
    "Constitution|Mint|Midwest|Census|Security|President|Chairman|Chief|Secretary|Eastern|Central|Pacific|\\w+day"
)
_CLAUSE_BEFORE = re.compile(
    rf"\b{_VERB}\b.*(?:\b(?:in|to|from|left|across|visited) the \S+|\d ?[ap]\.m\.|etc\.|Inc\.|Ltd\.)$"
)
_CLAUSE_AFTER = re.compile(rf"(?!{_GOES_ON})[A-Z][a-z]+ (?:also |later |then )?{_VERB}\b")
_LONGEST_CLAUSE = 120
_SPELLINGS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_PLAIN_CHARACTERS = str.maketrans(
    {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "´": "'", "`": "'", "—": "--", "–": "-", "…": "...", "\xad": ""}
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")
)
# A line this long that lacks a full stop was wrapped; a shorter one is a heading or an item.
_WRAPPED_LINE_LENGTH = 50
# Wrapped lines differ in length, but by no more than this.
_FULL_LINE = 0.75
_NEVER_LAST = frozenset(["a", "an", "the", "and", "or", "of", "Mr.", "Mrs.", "Ms.", "Dr."])
_SELDOM_LAST = frozenset("as at but by for from in into is on over said than that to was were with".split())  # noqa: SIM905


def split_words(text: str) -> list[Span]:
    """Return the spans of the words of `text`. Clitics are words ("do", "n't"); URLs and emoji stay whole."""
    return [match.span() for match in _WORD.finditer(text)]


def plain_spelling(word: str) -> str:
    """Return a word with plain quotes, dashes and brackets, as the encoder and the lexicon see it."""
    return _SPELLINGS.get(word) or word.translate(_PLAIN_CHARACTERS)


def split_sentences(text: str, words: Sequence[Span], *, one_per_line: bool = False) -> Iterator[range]:
    """Yield each sentence as a range of indices into `words`."""
    first = 0
    stopped = False
    line_start = 0
    for index in range(1, len(words)):
        (previous_start, previous_end), (start, end) = words[index - 1], words[index]
        previous, word, gap = text[previous_start:previous_end], text[start:end], text[previous_end:start]
        breaks = 0 if gap in ("", " ") else len(_LINE_BREAK.findall(gap))
        if not (stopped and (previous in _CLOSERS or unicodedata.category(previous[0]) == "So")):
            stopped = not previous.isalnum() and bool(_STOP.fullmatch(previous))
        if one_per_line:
            ends = breaks > 0
        elif breaks > 1 or (breaks and _breaks_at_line_end(text, words[first][0], line_start, previous_end, start)):
            ends = True
        elif stopped:
            # "1." opens a list item and is no sentence.
            is_marker = index - first == 2 and text[slice(*words[first])].isdigit()
            ends = not is_marker and _opens_sentence(previous, gap, word, text[end : end + 1])
        else:
            ends = bool(_MAY_END.fullmatch(previous)) and _starts_after_abbreviation(
                text, words[first][0], previous_end, words[index]
            )
        if breaks:
            line_start = start
        if ends:
            yield range(first, index)
            first, stopped = index, False
    if words:
        yield range(first, len(words))


def line_ends_sentence(line: str, following: str, *, opens_sentence: bool) -> bool:
    """Return whether a line is a headline or an item, rather than prose that was wrapped onto the following line."""
    if not following or _LIST_MARKER.match(following):
        return True
    words, next_word = line.split(), following.split(maxsplit=1)[0]
    initial = next_word.lstrip("\"“'‘")[:1]
    if _LOG_LINE.match(line) and _LOG_LINE.match(following):
        return words[-1] not in _NEVER_LAST | _SELDOM_LAST
    if line.endswith(",") or words[-1] in _NEVER_LAST or not initial.isalnum() or initial.islower():
        return False
    if len(line) < _WRAPPED_LINE_LENGTH and next_word[0].isupper():
        return True
    if not opens_sentence or words[-1] in _SELDOM_LAST or not (line[-1].isalnum() or line[-1] in "%)'’"):
        return False
    # A line that was wrapped had no room for the next word.
    if len(line) + len(next_word) < _FULL_LINE * len(following):
        return True
    is_title_case = len(words) > 3 and not {word for word in words if word.islower()} - _NEVER_LAST - _SELDOM_LAST
    starts_anew = next_word == words[0] or (next_word != "I" and bool(_OPENS.fullmatch(next_word)))
    return initial.isupper() and not re.search(r"[a-z]{3}[.!?] ", line) and (is_title_case or starts_anew)


def _breaks_at_line_end(text: str, sentence_start: int, line_start: int, line_end: int, next_start: int) -> bool:
    following = _LINE.match(text, next_start)
    opens_sentence = line_start <= sentence_start
    return line_ends_sentence(
        text[line_start:line_end], following[0] if following else "", opens_sentence=opens_sentence
    )


def _starts_after_abbreviation(text: str, sentence_start: int, stop: int, word: Span) -> bool:
    """Return whether an abbreviation's stop also ends the sentence, as in "Ann moved to the U.S. Ben stayed."."""
    if _OPENS.fullmatch(text, *word):
        return True
    clause_start = max(sentence_start, stop - _LONGEST_CLAUSE)
    return bool(_CLAUSE_AFTER.match(text, word[0]) and _CLAUSE_BEFORE.search(text, clause_start, stop))


def _opens_sentence(previous: str, gap: str, word: str, following: str) -> bool:
    """Return whether `word` opens a sentence, given that a stop, and perhaps closing marks or emoji, came before."""
    if word in _CLOSERS:
        return word in "\"'" and bool(gap) and following.isalnum()
    if word[0] in ",;:.!?" or not (word[0].isalnum() or word[0] in "\"'`“‘([-*•#@$¿¡«"):
        return False
    if not gap:
        # A single letter is more often part of a code, such as the ticker "TSCO.L".
        return (word.istitle() and (len(word) > 1 or word in "AI")) or previous in "。！？"
    # Lower case goes on after an ellipsis or a quotation: "Why?" she asked.
    return not (word[0].islower() and (previous in _CLOSERS or previous.startswith(("..", "…"))))
