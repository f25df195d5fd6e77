"""Show a verdict to people: each sentence of the claim beside its evidence, with the words that differ marked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from frame_parsing.drawing.drawing_sentences import printable

_COLOURS = {"supported": "#1f8354", "contradicted": "#c43f3f", "not_found": "#a86a00", "no_claim": "#787878"}
_MARK = '<mark style="background:#f5b70055;color:inherit">', "</mark>"
_CELL = '<div style="flex:1 1 18em;min-width:0"><small style="opacity:0.75">{}</small><div>{}</div></div>'
_GAP = " … "


class Verdict(dict[str, Any]):
    """A result of the check: a plain dict, which a notebook draws. Its offsets count the characters of `source`."""

    def __init__(self, result: Mapping[str, Any], source: str) -> None:
        super().__init__(result)
        self.source = source

    def to_html(self) -> str:
        """Return an HTML fragment in the colours of its page. On a narrow page, the evidence goes below the claim."""
        rows = []
        for sentence, claim, evidence in _sides(self, lambda text: escape(printable(text)), _MARK):
            edge = f"border-left:4px solid {_COLOURS[sentence['label']]};padding-left:0.8em;margin:0.8em 0"
            cells = ((escape(_heading(sentence)), claim), *evidence.items())
            sides = "".join(_CELL.format(*cell) for cell in cells)
            rows.append(f'<div style="{edge};display:flex;flex-wrap:wrap;gap:0.3em 2em">{sides}</div>')
        label = f'<strong style="color:{_COLOURS[self["label"]]}">{_in_words(self["label"])}</strong>'
        heading = f"<div>{label} · probability of support {self['score']:.3f}</div>"
        return f'<div class="verdict" style="overflow-wrap:anywhere">{heading}{"".join(rows)}</div>'

    _repr_html_ = to_html


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    """Yield a verdict as lines for a terminal. A claim of one sentence needs no line of its own."""
    indent = "  " if len(verdict["sentences"]) > 1 else ""
    if indent:
        yield _label_and_score(verdict)
    for sentence, claim, evidence in _sides(verdict, printable, ("[[", "]]")):
        yield indent + _heading(sentence)
        yield f"{indent}  Claim:    {claim}"
        yield from (f"{indent}  {name + ':':9} {text}" for name, text in evidence.items())


def _sides(
    verdict: Verdict, safe: Callable[[str], str], tags: tuple[str, str]
) -> Iterator[tuple[Any, str, dict[str, str]]]:
    """Yield each sentence's verdict, its marked text, and its marked evidence under one or two names."""
    for sentence in verdict["sentences"]:
        in_claim, in_source = (
            [one for found in sentence["differences"] for one in found[side]] for side in ("claim", "source")
        )
        evidence = {}
        for name, spans in _evidence_by_name(sentence).items():
            text, last_end = "", None
            for start, end in spans:
                if last_end is not None:
                    text += _GAP if verdict.source[last_end:start].strip() else " "
                text, last_end = text + _marked(verdict.source[start:end], start, in_source, safe, tags), end
            evidence[name] = text or "(The source is empty.)"
        yield sentence, _marked(sentence["text"], sentence["start"], in_claim, safe, tags), evidence


def _marked(
    text: str, offset: int, phrases: Sequence[Mapping[str, Any]], safe: Callable[[str], str], tags: tuple[str, str]
) -> str:
    """Return `text`, which begins at `offset`, with tags round the phrases that lie within it."""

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


def _label_and_score(verdict: Mapping[str, Any]) -> str:
    return _in_words(verdict["label"]) + f" (support {verdict['score']:.3f})" * (verdict["label"] != "no_claim")


def _in_words(name: str) -> str:
    return name.replace("_", " ")


def _heading(sentence: Mapping[str, Any]) -> str:
    notes = ["the source disagrees with itself"] * ("conflict" in sentence)
    notes += [_in_words(found["kind"]) for found in sentence["differences"]]
    notes += [f"wrong citation [{number}]" for number in sentence.get("wrong_citations", ())]
    marks = "".join(f"  [{mark}]" for mark in ("truncated", "unreadable") if mark in sentence)
    return _label_and_score(sentence) + f": {', '.join(notes)}" * bool(notes) + marks


def _evidence_by_name(sentence: Mapping[str, Any]) -> dict[str, list[list[int]]]:
    if conflict := sentence.get("conflict"):
        return {"For": conflict["supporting"], "Against": conflict["contradicting"]}
    name = "Closest" if sentence["label"] == "not_found" else "Evidence"
    return {} if sentence["label"] == "no_claim" else {name: sentence["evidence"]}
