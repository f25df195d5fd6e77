"""The clean sentences of five public corpora, and the few of them that are worth parsing."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from framesem.training.synthetic_pairs.phrases import word_set
from maintenance.bundled_pairs.templates import from_templates

FILES = {
    "wikisplit": "pairs.tsv.gz",
    "nli_wikipedia": "train.jsonl.gz",
    "mnli": "train.jsonl.gz",
    "banking77": "train.csv",
    "clinc": "train.jsonl.gz",
}
_FROM_TEMPLATES = {"sentence": 1000, "request": 300}

_SPACING = (
    (r" (n't|'s|'re|'ve|'ll|'m|'d)\b", r"\1"),
    (r"s ' ", "s' "),
    (r" ([,.;:?!%)])", r"\1"),
    (r"([($]) ", r"\1"),
    (r"(?<=\w) - (?=\w)", "-"),
    (r"\b(gon|wan) na\b", r"\1na"),
    (r"\s+", " "),
)
# Quotes, brackets and dashes mislead the parser, and cannot always be spaced again.
_CLEAN = re.compile(r"[A-Z](?:[\w$£€% ]|, |(?<=\d)[,.:](?=\d)|(?<=\w)['-](?=[\w ]))+[.?]?")
_NAME = r"[A-Z][a-z]+"
_ENDS = r"\bfrom( \S+){1,4} to "
_TRANSFER = r"\b(bought|sold|buys|sells|gave|gives|given|received|taught|learned|sent|showed|offered|awarded)\b"
_TRANSITIVE = r"^(\S+ ){1,4}(?<!was )(?<!has )(?<!had )\w+(ed|ote|ade|ook|ilt|won) (the|an?|his|her|their|[A-Z]\w+) "
_PASSIVE = r"\b(was|were|is|are|been) \w+(ed|en|lt|wn|de) by "
_TWO_NUMBERS = r"\b\d+\b.+\b\d+\b"
_POLAR = r"\b(\w*(lock|activate|able|crease|freeze)|turn o\w+|add|remove|open|close|start|stop|cancel|raise|lower)\b"
# For each style of text, how many sentences each pattern picks.
_PICKS = {
    "long": {
        _ENDS: 250,
        _TRANSFER: 300,
        _PASSIVE: 330,
        _TRANSITIVE: 450,
        _TWO_NUMBERS: 350,
        f" {_NAME} and {_NAME}": 350,
        f"( [a-z]+ {_NAME}.*){{3}}": 650,
        r"\b(was|were) \w+ed by [A-Z](?!.*,)": 200,
        f"^(In \\d+, )?({_NAME} ){{1,2}}[a-z]+ed (the |an? )?[A-Z](?!.* and [a-z]+ed)": 250,
        r"\b(married|met|borders|merged with|collaborated with|sold to|bought by)\b": 150,
        f"(.* {_NAME}\\b){{3}}": 600,
    },
    "statement": {
        _ENDS: 100,
        _TRANSFER: 350,
        _PASSIVE: 250,
        _TRANSITIVE: 600,
        r"\b(in|on|at) \d|\bnot\b| and ": 300,
        f"^{_NAME} [a-z]+ed ({_NAME}|him|her|them|the)\\b| by {_NAME}": 400,
        r"n't\b|\bnot\b": 350,
        f".*[a-z] {_NAME} .*[a-z] {_NAME}": 400,
    },
    "request": {
        _ENDS: 330,
        r"\b(send|sent|give|gave|show|teach|buy|sell|text|email) (me|my|a|the)\b": 250,
        _POLAR: 550,
        r"\d|\b(two|three|\w+day|tomorrow)\b": 400,
        r"n't\b|\bnot\b": 300,
        r"\b(and|or|if|when)\b": 350,
        "": 300,
        r"n't\b|\b(not|unable)\b": 350,
        r"\b(and|or)\b": 200,
    },
}


class Source(NamedTuple):
    text: str
    corpus: str
    # The same in two sentences, as an editor wrote it.
    split: str | None = None

    @property
    def style(self) -> str:
        if self.corpus in ("banking77", "clinc"):
            return "request"
        return "long" if self.corpus != "mnli" and len(self.text.split()) >= 15 else "statement"


def read_corpora(folder: Path) -> list[Source]:
    """Return the distinct clean sentences of 4 to 30 words."""
    found = (source for corpus, name in FILES.items() for source in _read(corpus, folder / corpus / name))
    clean = (source for source in found if _CLEAN.fullmatch(source.text) and 4 <= len(source.text.split()) <= 30)
    return list({source.text: source for source in clean}.values())


def worth_parsing(sources: list[Source], chance: random.Random) -> list[Source]:
    """Pick sentences that the rewrites are likely to fit, and add some from the templates."""
    picked: dict[Source, None] = {}
    shuffled = chance.sample(sources, len(sources))
    for style, picks in _PICKS.items():
        longest = 30 if style == "long" else 18
        of_style = [source for source in shuffled if source.style == style and len(source.text.split()) <= longest]
        for pattern, count in picks.items():
            fitting = [source for source in of_style if source not in picked and re.search(pattern, source.text)]
            picked.update(dict.fromkeys(fitting[:count]))
    written = (text for slot, count in _FROM_TEMPLATES.items() for text in from_templates(slot, count, chance))
    return [*picked, *(Source(text, "templates") for text in written)]


def is_faithful_split(whole: str, split: str) -> bool:
    """Tell whether an editor's two sentences add and drop nothing but the words that join them."""
    before, after = (Counter(re.findall(r"\w+", text.lower())) for text in (whole, split))
    added, dropped = set(after - before), set(before - after)
    opens_well = re.search(r"[a-z\d]{2}\. (He|She|It|They) (?!\w+ing\b)[^.]+\.$", split)
    return bool(opens_well) and added <= word_set("he she it they is was") and dropped <= word_set("and which who")


def detokenised(text: str) -> str:
    for pattern, closer in _SPACING:
        text = re.sub(pattern, closer, text)
    return text.strip()


def _read(corpus: str, path: Path) -> Iterator[Source]:
    if corpus == "wikisplit":
        for whole, split in pd.read_csv(path, sep="\t", header=None, quoting=3).itertuples(index=False):
            yield Source(detokenised(whole), corpus, detokenised(split.replace("<::::>", "")))
        return
    rows = pd.read_csv(path) if corpus == "banking77" else pd.read_json(path, lines=True)
    if corpus == "mnli":
        # The hypotheses were written as sentences. Many premises are fragments or speech.
        texts = [text for text in map(detokenised, rows["hypothesis"]) if text.endswith(".")]
    elif corpus == "nli_wikipedia":
        texts = [text for text in rows["premise"][rows["protocol"] != "edit_premise"] if text.endswith(".")]
    else:
        texts = [re.sub(r"^\w|\bi\b", lambda letter: letter[0].upper(), text.strip()) for text in rows["text"]]
    yield from (Source(" ".join(text.split()), corpus) for text in texts)
