"""What the benchmarks share."""

import gc
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from timeit import timeit
from typing import Any

# A child's peak starts from its parent's size, so a small process stands between the benchmark and the command.
_REPORT_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run_command(*arguments: str) -> tuple[float, int]:
    return run_python("-m", "framesem", *arguments)


def run_python(*arguments: str) -> tuple[float, int]:
    """The seconds and the peak megabytes, on Linux."""
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", _REPORT_PEAK, sys.executable, *arguments])
    return time.perf_counter() - start, int(peak) * 1024 // 10**6


def in_turns(
    ways: Mapping[str, Callable[[Any], Any]], parts: Sequence[Any], warm_up: Any
) -> tuple[dict[str, float], dict[str, list[Any]]]:
    """The seconds that each way takes over all the parts, and what it gives for each."""
    seconds: dict[str, float] = defaultdict(float)
    results = defaultdict(list)
    for way in ways.values():
        way(warm_up)
    for part in parts:
        for name, way in ways.items():
            start = time.perf_counter()
            results[name].append(way(part))
            seconds[name] += time.perf_counter() - start
    return seconds, results


def least_seconds(*runs: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> list[float]:
    """Of two tries each. They take turns, so that a busy spell of the machine falls on all."""
    tries = [[timeit(run, gc.enable, timer=clock, number=1) for run in runs] for _ in range(2)]
    return list(map(min, *tries))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 1) -> None:
    """As Markdown."""
    lines = [
        header,
        ["---"] * len(header),
        *([f"{c:.{digits}f}" if isinstance(c, float) else c for c in row] for row in rows),
    ]
    print(*(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep=os.linesep, flush=True)
