"""The parser's speed beside a bare encoder's, and what --fast does to its accuracy.

python -m benchmarks.speed.parser framenet-dev.jsonl.gz --treebank en_ewt-ud-dev.conllu --propbank ewt-dev.jsonl
"""

import argparse
from collections.abc import Mapping, Sequence
from functools import partial

import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.measuring import in_turns, print_table
from benchmarks.parsing.frame_parser import detokenised
from frame_parsing.records import FRAMES_AND_SYNTAX
from framesem import Annotation, FrameParser, load_pipeline, read_annotations
from framesem.parser_training import score_frames, score_syntax
from framesem.training.parsing.event_scoring import score_events
from framesem.training.parsing.propbank import read_events

YARDSTICK, BATCH = "sentence-transformers/all-MiniLM-L6-v2", 32


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("framenet", help="a split, as benchmarks.parsing.frame_parser keeps it in --framenet")
    flags.add_argument("--treebank", required=True, help="a split of UD English EWT")
    flags.add_argument("--propbank", required=True, help="a split of PropBank")
    flags.add_argument("--every", type=int, default=1, help="score every so many sentences of those two")
    flags.add_argument("--rounds", type=int, default=3)
    arguments = flags.parse_args()
    framenet = list(read_annotations(arguments.framenet))
    treebank = list(read_annotations(arguments.treebank))[:: arguments.every]
    propbank = read_events([arguments.propbank])[:: arguments.every]
    parsers = {
        "fp32": FrameParser.from_pretrained(device="cpu"),
        "`--fast`": load_pipeline("parser", fast=True).model.parser,
    }
    print_speed(parsers, list(dict.fromkeys(detokenised(one).text for one in framenet)), arguments.rounds)
    for title, score, gold in [
        ("FrameNet", score_frames, framenet),
        ("EWT", score_syntax, treebank),
        ("PropBank", score_events, propbank),
    ]:
        print_accuracy(title, gold, {name: score(parser, gold) for name, parser in parsers.items()})


def print_speed(parsers: Mapping[str, FrameParser], sentences: list[str], rounds: int) -> None:
    encoder, tokenizer = AutoModel.from_pretrained(YARDSTICK), AutoTokenizer.from_pretrained(YARDSTICK)

    @torch.inference_mode()
    def bare_pass(texts: list[str]) -> None:
        by_length = sorted(texts, key=len)
        for start in range(0, len(by_length), BATCH):
            encoder(**tokenizer(by_length[start : start + BATCH], padding=True, truncation=True, return_tensors="pt"))

    ways = {f"Parser, {name}": partial(parser.parse, layers=FRAMES_AND_SYNTAX) for name, parser in parsers.items()}
    seconds = in_turns({YARDSTICK: bare_pass, **ways}, [sentences] * rounds, sentences[:8])
    table = [(name, rounds * len(sentences) / spent, seconds[YARDSTICK] / spent) for name, spent in seconds.items()]
    print_table([f"{len(sentences)} sentences", "Sentences a CPU second", "Ratio"], table, digits=2)


def print_accuracy(title: str, gold: Sequence[Annotation], scores: Mapping[str, Mapping[str, float]]) -> None:
    exact, fast = scores.values()
    table = [(measure, exact[measure], fast[measure], fast[measure] - exact[measure]) for measure in exact]
    print_table([f"{title}, {len(gold):,} sentences", *scores, "Change"], table, digits=2)


if __name__ == "__main__":
    main()
