"""Where a matcher's CPU time goes once it is loaded, in single precision and with --fast.

python -m benchmarks.speed.shares snli/validation.jsonl
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from benchmarks.measuring import print_table
from benchmarks.speed.matcher import DEFAULT_MATCHER, without_repeats
from framesem import load_pipeline
from framesem.cli.main import collect_garbage_seldom
from framesem.tables.examples import read_examples

WARM_UP = 16
# None of these calls another.
STAGES = {
    "The parser's encoder": ["frame_parsing.decoding.window_encoder.WindowEncoder._word_states"],
    "Syntax": ["frame_parsing.decoding.parser_pass.EncodedWindows.__init__"],
    "Targets and their frames": ["frame_parsing.decoding.parser_pass.EncodedWindows._find_frames"],
    "Roles, once for each target": ["frame_parsing.decoding.parser_pass.EncodedWindows._write_elements"],
    "Events, once for each predicate": ["frame_parsing.frame_parser.write_events"],
    "Tokens and features": ["processors.processing_frames.FrameProcessor.__call__"],
    "The matcher's encoder": ["modeling_fmsr.modeling_fmsr.FMSRModel.encode"],
    "The matcher's branches": [
        "modeling_fmsr.frame_branch.FrameBranch.forward",
        "modeling_fmsr.event_comparison.EventComparison.forward",
    ],
}


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("snli")
    flags.add_argument("--model", default=DEFAULT_MATCHER)
    flags.add_argument("--pairs", type=int, default=1024)
    arguments = flags.parse_args()
    rows = islice(without_repeats(read_examples(arguments.snli, pairs=True)), WARM_UP + arguments.pairs)
    pairs = [{"text": row.text, "text_pair": row.text_pair} for row in rows]
    collect_garbage_seldom()
    runs = [seconds_by_stage(load_pipeline(arguments.model, device="cpu", fast=fast), pairs) for fast in (False, True)]
    table = [(stage, *(100 * run[stage] / sum(run.values()) for run in runs)) for stage in [*STAGES, "The rest"]]
    total = ("CPU seconds in all", *(sum(run.values()) for run in runs))
    print_table([f"Percent, over {len(pairs) - WARM_UP:,} pairs", "fp32", "`--fast`"], [*table, total])


def seconds_by_stage(match: Callable[[Any], Any], pairs: list[Any]) -> dict[str, float]:
    match(pairs[:WARM_UP])
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        start = time.process_time()
        yield
        seconds[stage] += time.process_time() - start

    with ExitStack() as patches:
        for stage, names in STAGES.items():
            for name in names:
                patches.enter_context(patch(name, timed(stage)(resolve_name(name))))
        with timed("The rest"):
            match(pairs[WARM_UP:])
    seconds["The rest"] -= sum(seconds[stage] for stage in STAGES)
    return seconds


if __name__ == "__main__":
    main()
