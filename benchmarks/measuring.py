"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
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


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 1) -> None:
    """As Markdown."""
    lines = [
        header,
        ["---"] * len(header),
        *([f"{c:.{digits}f}" if isinstance(c, float) else c for c in row] for row in rows),
    ]
    print(*(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep=os.linesep, flush=True)
