"""Tell an answer's citations, such as `[2]`, from brackets that are part of what it says, such as `items[0]`."""

import re
from collections.abc import Collection
from functools import lru_cache

from frame_parsing.text.excerpts import Excerpt

PASSAGE_WORD = "(?:passage|source|doc(?:ument)?|context|chunk|excerpt|ref(?:erence)?)s?"

_NUMBERS = rf"\d{{1,3}}(?:(?: ?[-–,;&] ?|,? and )(?:{PASSAGE_WORD} ?)?\d{{1,3}}){{0,20}}"
_ONE = (
    rf"\[(?:\^|{PASSAGE_WORD}[ :#]{{0,2}})?{_NUMBERS}\]|【{_NUMBERS}】"
    rf"|\( ?(?:see |from |per |ref: |source: |according to |(?:as )?[a-z]{{3,12}} in )?{PASSAGE_WORD} #?{_NUMBERS}\)"
)
_CITATIONS = re.compile(rf" ?(?:{_ONE})(?:,? ?(?:{_ONE}))*+|(?<!\w)according to {PASSAGE_WORD} {_NUMBERS}, ?", re.I)
_LAST_WORD = re.compile(r"(\w+(?:\.\w+)?|\S)\s*$")
# After these, a bracket is a value: "the range is [1, 5]", "it returns [2]".
_TAKES_VALUE = re.compile(
    r"[=:(<>+*/]|a|an|the|is|are|was|were|be|to|of|in|at|as|by|or|and|from|with|within|between|than|into|becomes?"
    r"|equals?|gives?|(?:return|print|output|yield|contain|hold)s?|press|array|index|interval|list|range|shape|vector",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"\s*(?:[.,;:!?)]|$|(?:and|but|while|whereas|which)\b)")
_VERB = re.compile(r" (?:is|are|was|were)\b")
_BRACKET_AFTER_WORD = re.compile(r"(?<!\w)(\w++) ?\[-?\d")
_LOOK_BEHIND, _MOST_PASSAGES = 40, 50


def without_citations(
    text: Excerpt, answer: str, source: str, passages: Collection[int]
) -> tuple[Excerpt, list[tuple[int, int]]]:
    """Return a part of an `answer` without its citations, and the offset and number of each passage that it cites.

    When in doubt a bracket stays, so that it is judged.
    """
    cited: list[tuple[int, int]] = []

    def remove(found: re.Match[str]) -> str:
        numbers = _numbers(found[0])
        is_code = answer.startswith("`", text.ends[found.end() - 1])
        if is_code or not _is_citation(found, numbers, source, passages):
            return found[0]
        # "According to passage 2, " belongs to the sentence that follows it.
        offset = text.ends[found.end() - 1] if found[0][0] in "Aa" else text.starts[found.start()]
        cited.extend((offset, number) for number in numbers)
        return " " if text.text[found.end() : found.end() + 1].isalnum() else ""

    return text.sub(_CITATIONS, remove).strip(), cited


def _numbers(citation: str) -> list[int]:
    ranges = [(int(first), int(last or first)) for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", citation)]
    return [
        number
        for first, last in ranges
        for number in (range(first, last + 1) if 0 < last - first < 20 else {first, last})
    ]


def _is_citation(found: re.Match[str], numbers: list[int], source: str, passages: Collection[int]) -> bool:
    if re.search(r"[a-zA-Z^【]", found[0]):
        # "(Ref 482)" names an order.
        return all(number in passages or number <= _MOST_PASSAGES for number in numbers)
    before = _LAST_WORD.search(found.string[max(0, found.start() - _LOOK_BEHIND) : found.start()])
    word = before[1] if before else ""
    are_passages = all(number in passages for number in numbers)
    # Brackets that hold one number each may cite a passage that does not exist. "[12, 18]" is more likely a value.
    if 0 in numbers or not (are_passages or not re.search(r"\d[^\]\d]", found[0])):
        return False
    if not word or word in '.!?"”':
        return bool(word) or (are_passages and not _VERB.match(found.string, found.end()))
    if _TAKES_VALUE.fullmatch(word) or word.lower().rpartition(".")[2] in _words_before_brackets(source):
        return False
    if found[0][0] == "[" and word[-1].isalnum() and not word[0].isdigit():
        is_code = len(word) == 1 or not word.isalnum() or (not word[1:].islower() and not word.isupper())
        return are_passages and not is_code and bool(_CLAUSE_END.match(found.string, found.end()))
    return (are_passages and len(passages) > 1) or bool(_CLAUSE_END.match(found.string, found.end()))


@lru_cache(maxsize=8)
def _words_before_brackets(source: str) -> frozenset[str]:
    """Return the words that the source itself follows with a bracketed number, as "items" in `items[0]`."""
    return frozenset(word.lower() for word in _BRACKET_AFTER_WORD.findall(source))
