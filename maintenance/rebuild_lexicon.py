"""Compile the bundled lexicon from NLTK's FrameNet, and encode the bundled definition vectors.

Every bundled model is trained on these two files, so all must be retrained if either changes.
"""

import html
import re
from collections import defaultdict
from typing import Any
from xml.etree import ElementTree

import torch
from safetensors.torch import save_file
from sklearn.linear_model import Ridge
from torch import Tensor

from frame_parsing.lexicon.definitions import (
    DEFINITION_ENCODER,
    DEFINITION_REVISION,
    DEFINITIONS_NAME,
    PROJECTION_NAME,
    encode_definitions,
    reduce_width,
)
from frame_parsing.lexicon.lexicon import BUNDLED, LEXICON_NAME, Lexicon
from frame_parsing.lexicon.own_lexicon import regular_inflections, spelled_words
from framesem.scripts import clear_errors
from framesem.training.parsing.nltk_corpus import open_framenet

WIDTH = 128
_EXAMPLE = re.compile(r"<ex>.*?</ex>", re.DOTALL)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")

_Inflections = dict[tuple[str, str], set[str]]


def main() -> None:
    lexicon = compile_lexicon()
    lexicon.save(BUNDLED / LEXICON_NAME)
    wide = encode_definitions(lexicon.definitions, DEFINITION_ENCODER, revision=DEFINITION_REVISION)
    vectors = reduce_width(wide, WIDTH)
    save_file({"vectors": vectors.half().contiguous()}, BUNDLED / DEFINITIONS_NAME)
    save_projection(wide, vectors)


def save_projection(wide: Tensor, reduced: Tensor) -> None:
    """Save the map that reduced the vectors, with which users' definitions join the table."""
    # The encoder's last normalisation leaves a direction in which its vectors hardly vary, hence the small penalty.
    fitted = Ridge(alpha=1e-3).fit(wide.double(), reduced.double())
    weights = {"weight": fitted.coef_, "bias": fitted.intercept_}
    save_file({name: torch.tensor(w).float().contiguous() for name, w in weights.items()}, BUNDLED / PROJECTION_NAME)


def compile_lexicon() -> Lexicon:
    framenet = open_framenet()
    with framenet.abspath("miscXML/lemma_to_wordformR1.7.xml").open() as word_forms:
        inflections = _read_inflections(ElementTree.parse(word_forms))
    frames = [
        {
            "name": frame.name,
            "definition": clean_definition(frame.definitionMarkup),
            "roles": [[name, fe.coreType, clean_definition(fe.definitionMarkup)] for name, fe in frame.FE.items()],
            "units": [[name, _unit_forms(unit, inflections)] for name, unit in sorted(frame.lexUnit.items())],
        }
        for frame in sorted(framenet.frames(), key=lambda frame: frame.name)
    ]
    relations = [
        [
            relation.type.name,
            relation.superFrameName,
            relation.subFrameName,
            sorted([pair.superFEName, pair.subFEName] for pair in relation.feRelations),
        ]
        for relation in framenet.frame_relations()
    ]
    # It has no own frames, so the first version of the format holds it.
    return Lexicon({"version": 1, "frames": frames, "relations": sorted(relations)})


def clean_definition(markup: str) -> str:
    """A definition without its examples and its markup."""
    prose = _EXAMPLE.sub(" ", markup)
    # A few examples lack their <ex>, and show only by their marked-up words.
    lines = [line for line in prose.splitlines() if "<fex" not in line or "<t>" not in line]
    return " ".join(html.unescape(_TAG.sub("", " ".join(lines))).split())


def _read_inflections(tree: "ElementTree.ElementTree[Any]") -> _Inflections:
    inflections: _Inflections = defaultdict(set)
    for lexeme in tree.iter("LexemeEntry"):
        key = lexeme.attrib["lexemename"].lower(), lexeme.attrib["lexemepos"]
        inflections[key].update(form.attrib["name"].lower() for form in lexeme.iter("WordForm"))
    return inflections


def _unit_forms(unit: Any, inflections: _Inflections) -> list[list[str]]:
    forms: list[list[str]] = []
    for lexeme in sorted(unit.lexemes, key=lambda lexeme: lexeme.order):
        lemma = lexeme.name.lower()
        spellings = inflections.get((lemma, lexeme.POS), set()) | {lemma}
        if len(spellings) < {"V": 3, "N": 2}.get(lexeme.POS, 0):
            spellings |= regular_inflections(lemma, lexeme.POS.lower())
        lemma_words = spelled_words(lemma)
        alike = [words for words in map(spelled_words, spellings) if len(words) == len(lemma_words)]
        forms += [sorted(set(alternatives)) for alternatives in zip(*alike, strict=True)]
    return forms


if __name__ == "__main__":
    with clear_errors():
        main()
