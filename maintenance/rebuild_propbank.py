"""Join PropBank's labels for the English Web Treebank, whose words are masked, with that treebank's words.

python maintenance/rebuild_propbank.py propbank-release/data/google/ewt en_ewt-ud-train.conllu > ewt-train.jsonl
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.formats.annotation_files import read_annotations
from frame_parsing.formats.text_files import open_input
from framesem.scripts import clear_errors
from modeling_frames.errors import InputError

_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\w+-(\S+)-(\d+))")
# A word's columns. Those from _FIRST_PREDICATE on hold the arguments of one predicate each.
_ROLESET, _FIRST_PREDICATE = 7, 8


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("skeletons", type=Path, help="the folder of .gold_skel files")
    flags.add_argument("treebank", help="one split of UD English EWT")
    arguments = flags.parse_args()
    files = {file.name.removesuffix(".xml.gold_skel"): file for file in arguments.skeletons.rglob("*.gold_skel")}
    if not files:
        raise InputError(f"{arguments.skeletons} holds no .gold_skel files.")
    with open_input(arguments.treebank) as treebank:
        ids = [found.groups() for found in map(_SENTENCE_ID.match, treebank.lines()) if found]
    left_out = 0
    for (name, document, number), sentence in zip(ids, read_annotations(arguments.treebank), strict=True):
        rows = _sentences(files[document]).get(int(number), []) if document in files else []
        if len(rows) == len(sentence.words):
            print(json.dumps({"sent_id": name, "text": sentence.text, "predicates": list(_predicates(rows, sentence))}))
        else:
            left_out += 1
    print(f"Left out {left_out} of {len(ids)} sentences, whose words do not line up.", file=sys.stderr)


@cache
def _sentences(file: Path) -> dict[int, list[list[str]]]:
    blocks = re.split(r"\n\s*\n", file.read_text(encoding="utf-8").strip())
    return {number: [line.split() for line in block.splitlines()] for number, block in enumerate(blocks, 1)}


def _predicates(rows: list[list[str]], sentence: Annotation) -> Iterator[dict[str, Any]]:
    named = [(row[_ROLESET], word) for row, word in zip(rows, sentence.words, strict=True) if row[_ROLESET] != "-"]
    for column, (roleset, word) in enumerate(named, _FIRST_PREDICATE):
        arguments: list[list[Any]] = []
        for row, member in zip(rows, sentence.words, strict=True):
            if row[column].startswith("("):
                arguments.append([row[column].strip("(*)"), member.start])
            if row[column].endswith(")"):
                arguments[-1].append(member.end)
        listed = [argument for argument in arguments if argument[0] != "V"]
        yield {"roleset": roleset, "pos": word.pos, "start": word.start, "end": word.end, "arguments": listed}


if __name__ == "__main__":
    with clear_errors():
        main()
