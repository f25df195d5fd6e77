"""Show whether two checkouts give the same answers to each job, and whether the old one's exports still do.

    git worktree add ../release COMMIT
    python maintenance/compare_checkouts.py ../release . match=PAIRS check=CLAIMS events=TEXTS ...

Each side runs a job's command on the whole of its file. The old side's answers stay in --folder for the next run, and
the rows that differ are written there. A key that only the new side gives is no difference.
"""

import argparse
import hashlib
import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

# Another batch rounds otherwise, and the parser's scores have four decimals.
TOLERANCE = 2e-4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("files", nargs="+", metavar="JOB=FILE")
    about = "also let the new side do this job with the old side's export of this model"
    parser.add_argument("--export", action="append", default=[], metavar="JOB=MODEL", help=about)
    parser.add_argument("--folder", type=Path, default=Path("runs/compare"))
    flags = parser.parse_args()
    old, new, folder = (path.resolve() for path in (flags.old, flags.new, flags.folder))
    folder.mkdir(parents=True, exist_ok=True)
    exports = dict(given.split("=", 1) for given in flags.export)

    print("| Job | Model | Lines | Lines that differ | Largest change in a score |\n|---|---|---|---|---|")
    differing = 0
    for job, file in (given.split("=", 1) for given in flags.files):
        command = [job, *["--file"] * (job != "dedupe"), str(Path(file).resolve()), "--json"]
        kept = folder / f"{job}-{hashlib.sha256(bytes(old) + Path(file).read_bytes()).hexdigest()[:12]}.jsonl"
        if not kept.exists():
            kept.write_text(framesem(old, folder, *command))
        models: dict[str, list[str]] = {"default": []}
        if job in exports:
            if not (export := folder / f"export-{exports[job]}").exists():
                framesem(old, folder, "export", exports[job], str(export))
            models["exported"] = ["--model", str(export)]
        for name, model in models.items():
            sides = (
                map(json.loads, side.splitlines())
                for side in (kept.read_text(), framesem(new, folder, *command, *model))
            )
            pairs = list(zip_longest(*sides))
            gaps = [max(changes(*pair), default=0) for pair in pairs]
            moved = [pair for pair, gap in zip(pairs, gaps, strict=True) if gap > TOLERANCE]
            (folder / f"{job}-{name}-differences.json").write_text(json.dumps(moved, indent=1))
            differing += len(moved)
            print(f"| {job} | {name} | {len(gaps)} | {len(moved)} | {max(gaps):.1e} |", flush=True)
    sys.exit(bool(differing))


def framesem(checkout: Path, folder: Path, *arguments: str) -> str:
    """Run a checkout's command, and return what it printed."""
    command, environment = [sys.executable, "-m", "framesem", *arguments], os.environ | {"PYTHONPATH": str(checkout)}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def changes(old: Any, new: Any) -> Iterator[float]:
    """Yield how far each score moved. Any other difference counts as infinite."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        yield from (gap for key in old for gap in changes(old[key], new[key]))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        yield from (gap for pair in zip(old, new, strict=True) for gap in changes(*pair))
    elif isinstance(old, float) and isinstance(new, float):
        yield math.inf if math.isnan(old - new) else abs(old - new)
    elif old != new:
        yield math.inf


if __name__ == "__main__":
    main()
