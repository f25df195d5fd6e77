"""`framesem serve` beside `framesem match --file`, and past the bound of its queue. Later flags go to both.

python -m benchmarks.speed.serving snli/validation.jsonl

Each client sends one pair a request. Neither way's time has its start, and they take turns on the same pairs.
"""

import argparse
import io
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache, partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import psutil
import torch

from benchmarks.measuring import print_table
from benchmarks.speed.matcher import without_repeats
from framesem.cli.main import main as run_command
from framesem.models import loading
from framesem.tables.examples import read_examples

CLIENTS, QUEUE = 16, 64

Pair = dict[str, Any]
Result = dict[str, Any]


class Clients:
    """`seconds` has how long each response took, by its status."""

    def __init__(self, port: int, count: int) -> None:
        self.port, self.count = port, count
        self.seconds: dict[int, list[float]] = {200: [], 503: []}

    def __call__(self, pairs: Sequence[Pair]) -> list[Result]:
        with ThreadPoolExecutor(self.count) as threads:
            return list(threads.map(self._ask, pairs))

    def _ask(self, pair: Pair) -> Result:
        while True:
            start = time.perf_counter()
            with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
                connection.request("POST", "/match", json.dumps({"inputs": pair}), {"Content-Type": "application/json"})
                found = json.load(response := connection.getresponse())
            self.seconds[response.status].append(time.perf_counter() - start)
            if response.status == 200:
                return found[0]
            time.sleep(int(response.headers["Retry-After"]))


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("snli")
    flags.add_argument("--pairs", type=int, default=1024, help="in each round")
    flags.add_argument("--rounds", type=int, default=2)
    flags.add_argument("--waves", type=int, default=4, help="of twice as many clients as the queue holds")
    arguments, others = flags.parse_known_args()
    rows = without_repeats(read_examples(arguments.snli, pairs=True))
    pairs = ({"text": row.text, "text_pair": row.text_pair} for row in rows)
    warm_up, *parts = (list(islice(pairs, size)) for size in [CLIENTS, *[arguments.pairs] * arguments.rounds])
    print(f"Threads: {torch.get_num_threads()}; pairs: {sum(map(len, parts))}\n")
    # The command loads its model once, and not in each round.
    load_once = cache(loading.build_pipeline)
    with served(others) as (server, port), patch.object(loading, "build_pipeline", load_once):
        from_file = psutil.Process(), partial(by_file, others)
        throughput({"--file": from_file, "serve": (server, Clients(port, CLIENTS))}, warm_up, parts)
        overload(server, port, parts[0], arguments.waves)


@contextmanager
def served(flags: Sequence[str]) -> Iterator[tuple[psutil.Process, int]]:
    command = [sys.executable, "-m", "framesem", "serve", "match", "--port", "0", "--queue", str(QUEUE), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            (port,) = re.findall(r":(\d+)/", server.stdout.readline() if server.stdout else "")
            yield psutil.Process(server.pid), int(port)
        finally:
            server.terminate()


def by_file(flags: Sequence[str], pairs: Sequence[Pair]) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "pairs.jsonl")).write_text("".join(f"{json.dumps(pair)}\n" for pair in pairs))
        with patch.object(sys, "stdout", printed := io.TextIOWrapper(io.BytesIO())):
            run_command(["match", "--file", str(file), "--json", *flags])
    printed.seek(0)
    return list(map(json.loads, printed))


def throughput(
    ways: dict[str, tuple[psutil.Process, Callable[[Sequence[Pair]], list[Result]]]],
    warm_up: list[Pair],
    parts: list[list[Pair]],
) -> None:
    cpu, wall = dict.fromkeys(ways, 0.0), dict.fromkeys(ways, 0.0)
    results: dict[str, list[Result]] = {name: [] for name in ways}
    for _, ask in ways.values():
        ask(warm_up)
    for part in parts:
        for name, (process, ask) in ways.items():
            cpu_before, start = sum(process.cpu_times()[:2]), time.perf_counter()
            results[name] += ask(part)
            cpu[name] += sum(process.cpu_times()[:2]) - cpu_before
            wall[name] += time.perf_counter() - start
    count = len(results["--file"])
    rates = [
        (way, count / cpu[way], cpu["--file"] / cpu[way], count / wall[way], wall["--file"] / wall[way]) for way in ways
    ]
    print_table(["", "Pairs a CPU second", "Ratio", "Pairs a second", "Ratio"], rates, digits=2)
    both = list(zip(*results.values(), strict=True))
    moved = max(abs(score - other["scores"][label]) for one, other in both for label, score in one["scores"].items())
    changed = sum(one["label"] != other["label"] for one, other in both)
    print(f"Labels that differ: {changed}. Largest change of a score: {moved:.6f}\n")


def overload(server: psutil.Process, port: int, pairs: list[Pair], waves: int) -> None:
    """Every wave has the same texts, so that the parser's cache, which has a bound of its own, does not grow."""
    table = []
    for wave in range(1, waves + 1):
        (clients := Clients(port, 2 * QUEUE))(pairs[: 2 * QUEUE])
        answers, refusals = ([1000 * spent for spent in clients.seconds[status]] for status in (200, 503))
        slowest = (median(refusals), max(refusals)) if refusals else ("", "")
        table.append((wave, len(answers), median(answers), len(refusals), *slowest, server.memory_info().rss / 1e6))
    print_table(["Wave", "Answers", "Median ms", "Refusals", "Median ms", "Slowest ms", "Server's MB"], table, digits=0)


if __name__ == "__main__":
    main()
