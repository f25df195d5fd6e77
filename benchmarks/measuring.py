"""What the benchmarks share."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from timeit import timeit
from typing import Any

# A child's peak starts from its parent's size, so a small process stands between the benchmark and the command.
_REPORT_USE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "use = resource.getrusage(resource.RUSAGE_CHILDREN); print(use.ru_utime + use.ru_stime, use.ru_maxrss)"
)


def run_command(*arguments: str) -> tuple[float, int]:
    return run_python("-m", "framesem", *arguments)


def run_python(*arguments: str) -> tuple[float, int]:
    """The CPU seconds and the peak megabytes, on Linux."""
    return run_printing(*arguments)[0]


def run_printing(*arguments: str) -> tuple[tuple[float, int], list[bytes]]:
    """Those, and the lines that it prints."""
    command = [sys.executable, "-c", _REPORT_USE, sys.executable, *arguments]
    *printed, use = subprocess.check_output(command).splitlines()
    seconds, peak = use.split()
    return (float(seconds), int(peak) * 1024 // 10**6), printed


def in_turns(ways: Mapping[str, Callable[[Any], object]], parts: Sequence[Any], warm_up: Any) -> dict[str, float]:
    """The CPU seconds of each way over all the parts. They take turns, so that a busy spell falls on them all."""
    seconds = dict.fromkeys(ways, 0.0)
    for way in ways.values():
        way(warm_up)
    for part in parts:
        for name, way in ways.items():
            start = time.process_time()
            way(part)
            seconds[name] += time.process_time() - start
    return seconds


def least_seconds(*runs: Callable[[], object]) -> list[float]:
    """CPU seconds, of two tries each. They take turns too."""
    tries = [[timeit(run, gc.enable, timer=time.process_time, number=1) for run in runs] for _ in range(2)]
    return list(map(min, *tries))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 1) -> None:
    """As Markdown."""
    lines = [
        header,
        ["---"] * len(header),
        *([f"{c:.{digits}f}" if isinstance(c, float) else c for c in row] for row in rows),
    ]
    print(*(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep=os.linesep, flush=True)
