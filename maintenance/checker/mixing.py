"""Combine labelled claims, edited ones and synthetic ones into chatty answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from maintenance.checker.cases import (
    CONTRADICTED,
    NO_CLAIM,
    NOT_FOUND,
    SUPPORTED,
    Case,
    Claim,
    Piece,
    capitalized,
    marked_claim,
    uncapitalized,
)
from maintenance.checker.edits import corrupted
from maintenance.checker.grammar import Grammar, templates
from maintenance.checker.records import record_case

_SHORT_SOURCE = 600  # characters
_PRONOUN = re.compile(r"(?:He|She|They|It|His|Her|Their|Its)\b")
_YES_OR_NO = re.compile(r"([A-Z][\w ]{2,40}?) (is|are|was|were|can|will) ((?:(?!not|never|no ).)*)\.")
# How a source gives a text to someone or something, and how a claim then says whose it is.
_ATTRIBUTIONS = (
    ("{speaker}", "{it}: ", "({it} (said|says|mentioned|noted|explained|reported) that|According to {it},) "),
    ("({product}|{firm}|{city})", "\n## {it}\n\n", "(For|In the case of|Regarding|With|At) {it}, "),
)


def training_cases(corpora: Mapping[str, list[Case]], grammar: Grammar, counts: Mapping[str, int]) -> Iterator[Case]:
    """Yield as many cases of each kind as `counts` asks for. A corpus that is too small is repeated."""
    random = grammar.random

    def drawn(cases: list[Case], count: int) -> list[Case]:
        return [*cases * (count // len(cases)), *random.sample(cases, count % len(cases))] if count else []

    pairs = [case for name in corpora for case in drawn(corpora[name], counts[name])]
    supported = [case for case in pairs if case.claims[0][0].labels == SUPPORTED]
    supported += [Case([fact], [[Piece(fact)]]) for fact in random.sample(grammar.facts, counts["plain"])]
    pairs += supported[len(supported) - counts["plain"] :]
    short = [case for case in supported if len(case.passages[0]) < _SHORT_SOURCE]
    long = [case for case in supported if len(case.passages[0]) >= _SHORT_SOURCE]
    pairs += [corrupted(case, grammar) for case in drawn(short, counts["edited"]) + drawn(long, counts["edited_long"])]
    fillers = [case for case in pairs if len("".join(case.passages)) < _SHORT_SOURCE]
    anchors = [case for case in pairs if len("".join(case.passages)) >= _SHORT_SOURCE]
    anchors += [record_case(grammar) for _ in range(counts["records"])]
    anchors += [_scene_case(grammar) for _ in range(counts["scenes"])]
    anchors += [_invented(grammar) for _ in range(counts["invented"])]
    random.shuffle(fillers)
    for anchor in anchors:
        others = [fillers.pop() for _ in range(random.choice([0, 0, 0, 1, 2])) if fillers]
        yield _chatty(_merged([anchor, *others], grammar), grammar)
    while fillers:
        cases = [fillers.pop() for _ in range(random.choice([1, 1, 2, 3, 4, 6, 9])) if fillers]
        is_attributed = len(cases) in (2, 3, 4) and grammar.chance(0.35)
        yield _chatty(
            _attributed(cases, grammar) if is_attributed else _merged(_asked(cases, grammar), grammar), grammar
        )


def _scene_case(grammar: Grammar) -> Case:
    (scene,) = grammar.random.choices(templates("scenes"), [one.get("weight", 1) for one in templates("scenes")])
    bound: dict[str, str] = {}
    source = "\n".join(map(capitalized, grammar.fill(scene["source"], bound).split("\n")))
    claims, question = list[Claim](), ""
    for _ in range(grammar.random.randint(1, 3)):
        wrong = [label for label in ("contradicted", "contradicted", "not_found") if label in scene]
        label = "supported" if grammar.chance(0.55) else grammar.random.choice(wrong)
        asked, _, text = grammar.fill(scene[label], bound).rpartition(" => ")
        if not (asked and claims):
            claims.append(marked_claim(capitalized(text.lstrip(" ")), frozenset({label})))
            question = question or capitalized(asked)
    return Case(source.split("\n---\n"), claims, question)


def _invented(grammar: Grammar) -> Case:
    """A claim that is true of a scene, against a source that is about something else."""
    scene = grammar.random.choice(templates("scenes"))
    claim = capitalized(
        grammar.fill([one for one in scene["supported"] if "=>" not in one and "\n" not in one]).strip()
    )
    lead_in = [[Piece(capitalized(grammar.fill("{lead_in}")) + "\n- ", NO_CLAIM)]] * grammar.chance(0.4)
    return Case(record_case(grammar).passages, [*lead_in, [Piece(claim, NOT_FOUND)]])


def _asked(cases: list[Case], grammar: Grammar) -> list[Case]:
    """Sometimes turn the first claim into a question, which the answer meets with yes or no."""
    first, *others = cases
    found = _YES_OR_NO.fullmatch("".join(piece.text for piece in first.claims[0]))
    labels = next((piece.labels for piece in first.claims[0] if piece.labels != SUPPORTED), SUPPORTED)
    if not found or labels not in (SUPPORTED, CONTRADICTED, NOT_FOUND) or grammar.chance(0.6):
        return cases
    answer = Piece("Yes.", labels)
    if grammar.chance(0.5):
        answer = Piece("No.", {SUPPORTED: CONTRADICTED, CONTRADICTED: SUPPORTED}.get(labels, labels))
    return [Case(first.passages, [[answer]], f"{found[2].title()} {uncapitalized(found[1])} {found[3]}?"), *others]


def _merged(cases: Sequence[Case], grammar: Grammar) -> Case:
    """One case of several unrelated ones. Now and then a claim loses its source, or a source its claim."""
    first, *others = cases
    sources, claims = [first.passages], list(first.claims)
    for case in others:
        text = "".join(piece.text for piece in case.claims[0])
        if grammar.chance(0.04) and len(text) > 50:
            claims.append([Piece(text, NOT_FOUND)])
            continue
        sources.append(case.passages)
        # After another claim, a pronoun would mean someone else.
        claims += case.claims if grammar.chance(0.9) and not _PRONOUN.match(text) else []
    grammar.random.shuffle(sources)
    passages = [passage for source in sources for passage in source]
    stay_apart = len(first.passages) > 1 or first.passages[0].startswith(("{", "[")) or grammar.chance(0.4)
    return Case(passages if stay_apart else ["\n\n".join(passages)], claims, first.question)


def _attributed(cases: Sequence[Case], grammar: Grammar) -> Case:
    """Give each source to a speaker or a heading. A claim names the right one, or another."""
    name_template, in_source, in_claim = grammar.random.choice(_ATTRIBUTIONS)
    names: list[str] = []
    for _ in cases:
        names.append(grammar.fill_other(name_template, names))
    lines, claims = [], []
    for name, case in zip(names, cases, strict=True):
        lines.append(grammar.fill(in_source, {"it": name}) + " ".join(case.passages))
        named = grammar.random.choice(names) if grammar.chance(0.4) else name
        lead = marked_claim(
            grammar.fill(in_claim, {"it": f"[[{named}]]"}), SUPPORTED if named == name else CONTRADICTED
        )
        claims.append([*lead, *_continuing(case.claims[0])])
    return Case(["\n".join(lines)], grammar.random.sample(claims, len(claims)))


def _chatty(case: Case, grammar: Grammar) -> Case:
    """Add what a chat model adds to its facts: courtesies, lead-ins, refusals and list markers."""

    def courtesy(slot: str) -> Claim:
        return [Piece(capitalized(grammar.fill(f"{{{slot}}}")), NO_CLAIM)]

    if grammar.chance(0.02):
        return replace(case, claims=[courtesy(slot) for slot in ("opening", "refusal")[grammar.chance(0.7) :]])
    claims, is_list = list[Claim](), grammar.chance(0.15)
    for claim in case.claims:
        if claim[0].text[:1].isalnum() and not (case.question and not claims):
            if grammar.chance(0.12):
                claim = [Piece(capitalized(grammar.fill("{preface}"))), *_continuing(claim)]
            elif grammar.chance(0.04) and claim[-1].text.endswith("."):
                last = claim[-1]._replace(text=claim[-1].text[:-1])
                claim = [*claim[:-1], last, Piece(grammar.fill("{afterword}."))]
            elif claims and not is_list and claims[-1][-1].text.endswith(".") and grammar.chance(0.15):
                *before, last = claims.pop()
                joiner = Piece(grammar.fill("(, and|, while|;) "))
                claim = [*before, last._replace(text=last.text[:-1]), joiner, *_continuing(claim)]
            claim = [Piece("\n- "), *claim] if is_list else claim
        claims.append(claim)
    opening = [courtesy("opening") for _ in range(grammar.random.choice([0, 0, 0, 0, 1, 1, 2]))]
    closing = [[Piece("\n\n", NO_CLAIM), *courtesy("closing")] for _ in range(grammar.random.choice([0, 0, 0, 1]))]
    return replace(case, claims=[*opening, *claims, *closing])


def _continuing(claim: Claim) -> Claim:
    return [claim[0]._replace(text=uncapitalized(claim[0].text)), *claim[1:]]
