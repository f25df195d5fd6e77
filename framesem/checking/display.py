"""A verdict for people: each sentence of the claim beside its evidence, with the words that differ marked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from frame_parsing.drawing.drawing_sentences import printable

_COLOURS = {"supported": "#1f8354", "contradicted": "#c43f3f", "not_found": "#a86a00"}
_CELL = '<div style="flex:1 1 18em;min-width:0"><small style="opacity:0.75">{}</small><div>{}</div></div>'
_GAP = " … "


class Verdict(dict[str, Any]):
    """A result of the check: a plain dict, which a notebook draws. Its offsets count the characters of `source`."""

    def __init__(self, result: Mapping[str, Any], source: str) -> None:
        super().__init__(result)
        self.source = source

    def to_html(self) -> str:
        """An HTML fragment, in the ink of its page. On a narrow one, the evidence goes below the claim."""
        rows = []
        for sentence, claim, evidence in _sides(self, lambda text: escape(printable(text)), ("<mark>", "</mark>")):
            edge = f"border-left:4px solid {_COLOURS[sentence['label']]};padding-left:0.8em;margin:0.8em 0"
            cells = ((escape(_heading(sentence)), claim), (_evidence_name(sentence), evidence))
            sides = "".join(_CELL.format(*cell) for cell in cells)
            rows.append(f'<div style="{edge};display:flex;flex-wrap:wrap;gap:0.3em 2em">{sides}</div>')
        label = f'<strong style="color:{_COLOURS[self["label"]]}">{self["label"]}</strong>'
        heading = f"<div>{label} · probability of support {self['score']:.3f}</div>"
        return f'<div class="verdict" style="overflow-wrap:anywhere">{heading}{"".join(rows)}</div>'

    _repr_html_ = to_html


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    """For a terminal. The verdict on a claim of one sentence is that sentence's."""
    indent = "  " if len(verdict["sentences"]) > 1 else ""
    if indent:
        yield f"{verdict['label']} {verdict['score']:.3f}"
    for sentence, claim, evidence in _sides(verdict, printable, ("[[", "]]")):
        yield indent + _heading(sentence)
        yield f"{indent}  Claim:    {claim}"
        yield f"{indent}  {_evidence_name(sentence) + ':':9} {evidence}"


def _sides(verdict: Verdict, safe: Callable[[str], str], tags: tuple[str, str]) -> Iterator[tuple[Any, str, str]]:
    for sentence in verdict["sentences"]:
        marked = {
            side: [one for found in sentence["differences"] for one in found[side]] for side in ("claim", "source")
        }
        claim = _marked(sentence["text"], sentence["start"], marked["claim"], safe, tags)
        evidence, last_end = "", None
        for start, end in sentence["evidence"]:
            if last_end is not None:
                evidence += _GAP if verdict.source[last_end:start].strip() else " "
            evidence, last_end = evidence + _marked(verdict.source[start:end], start, marked["source"], safe, tags), end
        yield sentence, claim, evidence or "(The source is empty.)"


def _marked(
    text: str, offset: int, phrases: Sequence[Mapping[str, Any]], safe: Callable[[str], str], tags: tuple[str, str]
) -> str:
    """`text` begins at `offset`, and the phrases within it do not overlap."""

    def plain(part: str) -> str:
        # Making it printable takes the spaces off its ends.
        return safe(f".{part}.")[1:-1]

    parts: list[str] = []
    done = 0
    for start, end in sorted((phrase["start"] - offset, phrase["end"] - offset) for phrase in phrases):
        if done <= start and end <= len(text):
            parts += plain(text[done:start]), tags[0], plain(text[start:end]), tags[1]
            done = end
    return "".join([*parts, plain(text[done:])])


def _heading(sentence: Mapping[str, Any]) -> str:
    kinds = ", ".join(found["kind"].replace("_", " ") for found in sentence["differences"])
    marks = "".join(f"  [{mark}]" for mark in ("truncated", "unreadable") if mark in sentence)
    return f"{sentence['label']} {sentence['score']:.3f}{f'  ({kinds})' if kinds else ''}{marks}"


def _evidence_name(sentence: Mapping[str, Any]) -> str:
    return "Closest" if sentence["label"] == "not_found" else "Evidence"
