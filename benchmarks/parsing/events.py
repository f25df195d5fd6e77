"""The accuracy and the cost of events, beside a baseline that maps dependencies to roles.

python -m benchmarks.parsing.events --propbank propbank/ewt-test.jsonl --half report
"""

import argparse
import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from torch import Tensor

from benchmarks.measuring import least_seconds, print_table
from benchmarks.parsing.dependency_roles import propositions
from frame_parsing.decoding.parser_text import SentenceWindow
from frame_parsing.events.event_inputs import EventInputs
from frame_parsing.events.event_pass import events_of, write_events
from frame_parsing.events.event_trees import Tree
from frame_parsing.records import FRAMES_AND_SYNTAX
from framesem import Annotation, FrameParser
from framesem.training.parsing.event_scoring import KINDS, compare_events, parse_events
from framesem.training.parsing.propbank import read_events

CHECK = Path(__file__).parents[1] / "model_labelled/events.jsonl"
PARTS = ["propbank", "check", "cost"]
MEASURES = {
    "argument_f1": "Argument F1, from text",
    "argument_f1_given_predicates": "Argument F1, given the predicates",
    "predicate_f1": "Predicate F1",
    "roleset_accuracy": "Roleset accuracy, given the predicates",
}


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--propbank", required=True, help="a split of PropBank; benchmarks/README.md rebuilds it")
    flags.add_argument("--half", choices=["dev", "report"], default="dev", help="of the model-labelled sentences")
    flags.add_argument("--parser", help="default: the bundled one")
    flags.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = flags.parse_args()

    parser, gold = FrameParser.from_pretrained(arguments.parser), read_events([arguments.propbank])
    if "propbank" in arguments.parts:
        ours, rules = (compare_events(gold, *parse_events(parser, gold, write)) for write in (write_events, by_rules))
        rows = [
            [title, *(scores[f"{kind}_{measure}"] for kind in KINDS for scores in (ours, rules))]
            for measure, title in MEASURES.items()
        ]
        print_table(["PropBank", *(name for kind in KINDS for name in (f"{kind.title()}s", "Rules"))], rows)
    if "check" in arguments.parts:
        labelled = map(json.loads, CHECK.read_text(encoding="utf-8").splitlines())
        print_check(parser, [row for row in labelled if row["half"] == arguments.half])
    if "cost" in arguments.parts:
        print_cost(parser, [annotation.text for annotation in gold[:: max(len(gold) // 500, 1)][:500]])


def by_rules(
    _: object,
    inputs: EventInputs,
    windows: Sequence[SentenceWindow],
    __: Tensor,
    given: Sequence[Collection[int]] | None = None,
) -> None:
    """Stands for `write_events`. The plain fields come from its arguments by the same code."""
    for row, window in enumerate(windows):
        tree = Tree.of(window)
        window.events = events_of(window, tree, propositions(inputs, tree, given[row] if given else None))


def print_check(parser: FrameParser, rows: list[dict[str, Any]]) -> None:
    texts = [row["text"] for row in rows]
    by_dependencies, _ = parse_events(parser, list(map(Annotation, texts)), by_rules)
    judged = [list(map(judge, rows, found)) for found in (parser.parse(texts), by_dependencies)]
    table = [[name, *(100 * sum(one[name] for one in side) / len(rows) for side in judged)] for name in judged[0][0]]
    print_table([f"{len(rows)} model-labelled sentences", "Events", "Rules"], table)


def judge(row: dict[str, Any], annotation: Annotation) -> dict[str, bool]:
    """Texts must match exactly. A verb that was not found is wrong in everything."""
    events = [event for event in annotation.events if event.target_text.split()[0] == row["verb"]]
    return {
        "Main verb found": bool(events),
        "Agent and patient both right": any((e.agent, e.patient) == (row["agent"], row["patient"]) for e in events[:1]),
        "`negated` right": any(event.negated == row["negated"] for event in events[:1]),
    }


def print_cost(parser: FrameParser, texts: list[str]) -> None:
    pairs = zip(parser.parse(texts), parser.parse(texts, layers=FRAMES_AND_SYNTAX), strict=True)
    equal = sum(replace(whole, events=(), entities=()) == plain for whole, plain in pairs)
    runs = partial(parser.parse, texts, layers=FRAMES_AND_SYNTAX), partial(parser.parse, texts)
    two, three = least_seconds(*runs)
    rows = [
        ("With the same frames and words as without events", equal),
        ("CPU seconds for frames and syntax", two),
        ("CPU seconds for all layers", three),
        ("Ratio", three / two),
    ]
    print_table([f"{len(texts)} sentences", ""], rows, digits=2)


if __name__ == "__main__":
    main()
