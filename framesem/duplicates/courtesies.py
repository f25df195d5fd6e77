"""Remove greetings and sign-offs, which say nothing about what a message asks.

The rules are strict, since a request that is taken for a courtesy could make two different tickets one.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

_GREETING = r"h+i+|hello+|hey+|hiya|howdy|greetings|dear(?: sir or)?|good (?:morning|afternoon|evening|day)"
_GREETING += r"|^morning(?: all)?$|^excuse me$"
_SIGN_OFF = (
    r"thanks?|thankyou|thx|thnx|tia|cheers|regards|rgds|sincerely|faithfully|yours truly|respectfully|cordially|warmly"
    r"|wishes|all the best|^(?:best|yours|br|kr|ty)$|(?:good)?bye|take care|(?:talk|speak) soon"
)
_PLEASANTRY = (
    r"appreciated?|grateful|obliged|hop(?:e|ing)|look(?:ing)? forward|have an? \w+ (?:day|weekend|week|evening|one)"
    r"|(?:sorry|apologies) (?:to bother|for bothering|to trouble)|to whom it may concern|how are you"
    r"|^(?:sent from (?:my|(?:\w+ )?mail for|outlook for)|get outlook for)(?: \w+){1,3}$"
    r"|^(?:please|pls|kindly) (?:advise|help|assist)"
    r"|keep (?:me|us) (?:posted|updated|informed)|let (?:me|us) know"
)
_FORMULA = re.compile(rf"\b(?:{_GREETING}|{_SIGN_OFF}|{_PLEASANTRY})\b", re.IGNORECASE)
_TAKES_NAME = re.compile(rf"\b(?:{_GREETING}|{_SIGN_OFF})\b", re.IGNORECASE)
_CASUAL_GREETING = re.compile(r"(?:hi|hello|hey|dear) [a-z]+", re.IGNORECASE)
_MAY_BEGIN_A_NAME = re.compile(r"(?:hi|hello|hey)\b", re.IGNORECASE)
_ADDRESSEE = re.compile(r"\b(?:mr|mrs|ms|miss|dr|prof|team|support|service|care|desk|helpdesk)\b", re.IGNORECASE)
_REFERENCE = re.compile(r"\b(?:order|invoice|ref|reference|ticket|case|account|booking|tracking|serial|id)\b", re.I)
_ENDS_MESSAGE = re.compile(rf"\b(?:{_SIGN_OFF})\b", re.IGNORECASE)
# The other words that a courtesy may have. They make one only beside a formula.
_FILLERS = frozenset(
    "a advance again all and any are assistance attention be best bunch can care customer d day desk "  # noqa: SIM905
    "doing email ever everybody everyone fast fine finds folks for from going good great greatly guys "
    "having hear hearing help helpdesk helping i in into is it kind kindest kindly look looking lot m "
    "madam many matter me message million much my patience please prompt quick re reading really reply "
    "response s service sir sirs so soon support taking team that the there this time to today u "
    "understanding very warm warmest we week well will with would you your yours".split()
)
# A clause with the marks that end it. The full stop of a title, an initial or an address ends none.
_CLAUSE = re.compile(
    r".+?(?:(?:[,;!?]|(?<=concern):|(?<=\ball):|(?<=\bteam):|(?<!\b[MD][rs])(?<!\bMrs)(?<!\b[A-Z])\.(?!\w)|\s[-–—]+\s|\n)[\s.,;!?]*|\Z)",
    re.S,
)
_WORD = re.compile(r"[^\W_]+")
# A telephone number, an address or a website with its label, and a person's pronouns.
_CONTACT = re.compile(
    r"(?:\b(?:tel|phone|mob(?:ile)?|cell|fax|e-?mail|web|[tmpew](?=[.:]))[.:]? *)?"
    r"(?:[+(]?\d[\d ().-]{8,}|\S+@\S+|(?:www\.|https?:)\S+)|\(\w+/\w+\)"
    r"|\b\d+\w? [\w ]{1,30} (?:street|st|road|rd|avenue|ave|lane|drive|way)\b.*",
    re.IGNORECASE,
)
# Where a signature may begin without a sign-off: on a new line, or after a dash or a full stop.
_BEFORE_SIGNATURE = re.compile(r"(?:(?<![:,\s])[ \t]*\r?\n|(?<=[.!?]) *[-–—~]|(?<=[a-z]{3}[.!]) )[\s\-–—~_]*(?=\w)")
# Courtesies with no mark to set them off. After some words they are what is asked about, as in "how to say thanks".
_UNMARKED = re.compile(
    r"^(?:hi|hello|hey)(?: there| team| all| guys)?(?:[ :]+(?:👋 *)?|\.(?=\w+ ))"
    r"|(?<!\bsay)(?<!\bfor)(?<!\b(?:to|of|no|is|or))(?<![:,])"
    r" (?:(?:many )?thanks|thank you|thx|cheers)(?: in advance)?[.!]*$",
    re.IGNORECASE,
)
# A shorter text may be about the courtesy itself.
_FEWEST_WORDS = 5
_NAME_WORDS, _SIGNATURE_WORDS, _EDGE_CHARACTERS = 3, 12, 500


def without_courtesies(text: str) -> str:
    """Return the text without its opening greeting and its closing thanks, sign-off and signature.

    A text that has nothing else is returned whole.
    """
    clauses = _CLAUSE.findall(text[:_EDGE_CHARACTERS])
    start = sum(map(len, takewhile(lambda clause: _is_courtesy(clause) or not clause.strip(), clauses)))
    # The first of these clauses stays, since it may be the end of a longer one.
    clauses = _CLAUSE.findall(text[start:][-_EDGE_CHARACTERS:])
    end = len(text) - sum(map(len, clauses[max(1, _closing_start(clauses)) :]))
    body = text[start:end].rstrip().rstrip(",;-–—").rstrip() if end < len(text) else text[start:]
    if len(body.split()) >= _FEWEST_WORDS:
        body = _UNMARKED.sub("", body)
    return body if _WORD.search(body) else text


def possible_signatures(text: str) -> Iterator[tuple[int, str]]:
    """Yield each place from which the text reads as a signature, and the name that would sign it.

    "Blue Kettle" has that shape too, so the caller must tell whether the name is a person's.
    """
    for gap in _BEFORE_SIGNATURE.finditer(text, max(len(text) - _EDGE_CHARACTERS, 0)):
        name = re.split(r"[,|\n]| [-–—] ", rest := text[gap.end() :])[0].strip()
        if _has_only_names(rest) and len(name.split()) <= _NAME_WORDS and not re.search(r"[\d@]", name):
            yield gap.start(), name


def _closing_start(clauses: Sequence[str]) -> int:
    """Return the index of the first of the courtesies and signatures that end the clauses."""
    first = len(clauses)
    for place in reversed(range(len(clauses))):
        between = "".join(clauses[place + 1 : first])
        if _is_courtesy(clauses[place]) and (not _WORD.search(between) or _is_signature(between, clauses[place])):
            first = place
    return first


def _is_courtesy(clause: str) -> bool:
    """Tell whether a clause is a formula, with only fillers and perhaps a name beside it."""
    clause = clause.strip(" \t\r\n.,;:!-–—")
    rest, formulas = _FORMULA.subn(" ", clause)
    # Such a clause asks about a courtesy, or quotes one.
    is_mention = re.search(r'["“”:](?![-)D])', clause) or ("?" in clause and "how are" not in clause.lower())
    if not formulas or is_mention:
        return False
    names = [word for word in _WORD.findall(rest) if word.lower() not in _FILLERS]
    # "Hello Kitty Lunchbox," is a product. Several words are a greeted name only if something more says so.
    most_names = 1 if _MAY_BEGIN_A_NAME.match(clause) and not _ADDRESSEE.search(clause) else _NAME_WORDS
    is_name = len(names) <= most_names and all(map(str.istitle, names)) and _TAKES_NAME.match(clause)
    return bool(not names or is_name or _CASUAL_GREETING.fullmatch(clause))


def _is_signature(text: str, sign_off: str) -> bool:
    """Tell whether the text after a sign-off is only a name, a post, a firm and how to reach them."""
    if not _ENDS_MESSAGE.search(sign_off.strip(" \r\n,")):
        return False
    # "Thanks, jo." is signed. "Thanks. Refund." goes on.
    if sign_off.rstrip().endswith(","):
        return _has_only_names(text) or (sign_off.islower() and text.strip(" \r\n.!").isalpha())
    return _has_only_names(text) and not _CONTACT.sub("", text).strip().endswith((".", "!"))


def _has_only_names(text: str) -> bool:
    """Tell whether a text has only a few capitalised words, and contact details. "Topic: Billing" has more."""
    # An order's number looks like a telephone number, and tells two tickets apart.
    if any(re.match(r"\W*(?:no|number)?\W*\d", text[found.end() :], re.I) for found in _REFERENCE.finditer(text)):
        return False
    text = _CONTACT.sub("", text)
    words = [word for word in _WORD.findall(text) if word not in ("of", "and", "at", "de", "van")]
    are_names = all(word[0].isupper() and (len(word) <= 3 or not word.isupper()) for word in words)
    return are_names and len(words) <= _SIGNATURE_WORDS and not re.search("[?:]", text)
