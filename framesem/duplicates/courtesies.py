"""Greetings and sign-offs, which say nothing about what a message asks.

The rules are strict, since a request that is taken for a courtesy could make two different tickets one.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

_GREETING = r"h+i+|hello+|hey+|hiya|howdy|greetings|dear(?: sir or)?|good (?:morning|afternoon|evening|day)|morning all"
_SIGN_OFF = (
    r"thanks?|thankyou|thx|thnx|tia|cheers|regards|rgds|sincerely|faithfully|yours truly|respectfully|cordially|warmly"
    r"|wishes|all the best|^best$|(?:good)?bye|take care|(?:talk|speak) soon"
)
_PLEASANTRY = (
    r"appreciated?|grateful|obliged|hop(?:e|ing)|look(?:ing)? forward|have an? \w+ (?:day|weekend|week|evening|one)"
    r"|(?:sorry|apologies) (?:to bother|for bothering|to trouble)|to whom it may concern|how are you"
    r"|^sent from my \w+(?: \w+)?$|^(?:please|pls|kindly) (?:advise|help|assist)"
    r"|keep (?:me|us) (?:posted|updated|informed)|let (?:me|us) know"
)
_FORMULA = re.compile(rf"\b(?:{_GREETING}|{_SIGN_OFF}|{_PLEASANTRY})\b", re.IGNORECASE)
_TAKES_NAME = re.compile(rf"\b(?:{_GREETING}|{_SIGN_OFF})\b", re.IGNORECASE)
_ENDS_MESSAGE = re.compile(rf"\b(?:{_SIGN_OFF})\b", re.IGNORECASE)
# The other words that a courtesy may have. They make one only beside a formula.
_FILLERS = frozenset(
    "a advance again all and any are assistance attention be best bunch can care customer d day desk doing "  # noqa: SIM905
    "email ever everybody everyone fast fine finds folks for from going good great greatly guys having hear hearing "
    "help helpdesk helping i in into is it kind kindest kindly look looking lot m madam many matter me message much "
    "my patience please prompt quick re reading really reply response s service sir sirs so soon support taking "
    "team that the there this time to today u very warm warmest we week well will with would you your yours".split()
)
# A clause with the marks that end it. The full stop of a title, an initial or an address ends none.
_CLAUSE = re.compile(
    r".+?(?:(?:[,;!?]|(?<=concern):|(?<!\b[MD][rs])(?<!\bMrs)(?<!\b[A-Z])\.(?!\w)|\s[-–—]+\s|\n)[\s.,;!?]*|\Z)", re.S
)
_WORD = re.compile(r"[^\W_]+")
_TELEPHONE_OR_ADDRESS = re.compile(r"(?:\b(?:tel|phone|mobile|e-?mail)[.:]? *)?(?:[+(]?\d[\d ()-]{8,}|\S+@\S+)", re.I)
# Courtesies with no mark to set them off. After some words they are what is asked about, as in "how to say thanks".
_UNMARKED = re.compile(
    r"^(?:hi|hello|hey)(?: there| team| all| guys)? |(?<!\bsay)(?<!\bfor)(?<!\b(?:to|of|no|is|or))(?<![:,])"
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
    return not names or (bool(_TAKES_NAME.match(clause)) and len(names) <= _NAME_WORDS and all(map(str.istitle, names)))


def _is_signature(text: str, sign_off: str) -> bool:
    """Tell whether the text after a sign-off is only a name, a post, a firm and how to reach them."""
    text = _TELEPHONE_OR_ADDRESS.sub("", text).strip()
    words = [word for word in _WORD.findall(text) if word not in ("of", "and", "at", "de", "van")]
    # "Thanks, Jo." is signed. "Thanks. Refund." and "Thanks. Topic: Billing" go on.
    follows_comma = sign_off.rstrip().endswith(",")
    if not _ENDS_MESSAGE.search(sign_off.strip(" \r\n,")) or re.search(
        r"[?:]" if follows_comma else r"[?:]|[.!]$", text
    ):
        return False
    is_casual_name = follows_comma and sign_off.islower() and len(words) == 1 and words[0].isalpha()
    is_name = (word[0].isupper() and (len(word) <= 3 or not word.isupper()) for word in words)
    return is_casual_name or (len(words) <= _SIGNATURE_WORDS and all(is_name))
