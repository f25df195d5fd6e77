"""Show that two checkouts give the same answers, and that the old one's exports still do.

    git worktree add ../release COMMIT
    python maintenance/compare_checkouts.py ../release . --texts TEXTS --pairs PAIRS --questions QUESTIONS

Each side runs in a process of its own, through the public names alone. The old side's answers and exports stay in
--folder, for the next run on the same rows. A key that only the new side gives is no difference.
"""

import argparse
import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

MODELS = {"parser": "texts", "fmsr-nli": "pairs", "fmsr-qqp": "pairs", "ssmrc-mctest": "questions"}
TASKS = {"texts": "frame-parsing", "pairs": "text-classification", "questions": "multiple-choice"}
# Another batch rounds otherwise, and the parser's scores have four decimals.
TOLERANCE = 2e-4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    for kind in TASKS:
        parser.add_argument(f"--{kind}", required=True, help="a file that the command for them reads")
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--export-rows", type=int, default=20, help="of those, how many each export answers")
    parser.add_argument("--folder", type=Path, default=Path("runs/compare"))
    flags = parser.parse_args()

    rows = read_rows(flags.texts, flags.pairs, flags.questions, flags.rows)
    few = {kind: inputs[: flags.export_rows] for kind, inputs in rows.items()}
    folder = flags.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    kept, asked = folder / "old.json", [str(flags.old.resolve()), rows]
    if not kept.exists():
        kept.write_text(json.dumps([asked, run_side(flags.old, folder, bundled=rows, export={})["bundled"]]))
    if (stored := json.loads(kept.read_bytes()))[0] != asked:
        sys.exit(f"{folder} holds the answers of another checkout, or for other rows. Name another --folder.")
    found = run_side(flags.new, folder, bundled=rows, exported=few) | run_side(folder, folder, remote=few)

    print("| Model | Opened as | Rows | Rows that differ | Largest change in a score |\n|---|---|---|---|---|")
    differing = 0
    for way, model in product(found, MODELS):
        answers = found[way][model]
        gaps = [max(changes(*pair), default=0) for pair in zip(stored[1][model][: len(answers)], answers, strict=True)]
        differing += (count := sum(gap > TOLERANCE for gap in gaps))
        print(f"| {model} | {way} | {len(gaps)} | {count} | {max(gaps):.1e} |")
    sys.exit(bool(differing))


def read_rows(texts: str, pairs: str, questions: str, count: int) -> dict[str, list[Any]]:
    from framesem.tables.bad_rows import stopping_at_bad
    from framesem.tables.examples import example_rows, text_rows
    from framesem.tables.question_files import question_rows

    def first(rows: Any) -> Iterator[Any]:
        return islice(stopping_at_bad(rows), count)

    return {
        "texts": [row.text for row in first(text_rows(texts))],
        "pairs": [{"text": row.text, "text_pair": row.text_pair} for row in first(example_rows(pairs, pairs=True))],
        "questions": [
            {"passage": row.passage, "question": row.question, "choices": list(row.choices)}
            for row in first(question_rows(questions))
        ],
    }


def changes(old: Any, new: Any) -> Iterator[float]:
    """How far each score moved. Any other difference counts as infinite."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        yield from (gap for key in old for gap in changes(old[key], new[key]))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        yield from (gap for pair in zip(old, new, strict=True) for gap in changes(*pair))
    elif isinstance(old, float) and isinstance(new, float):
        yield math.inf if math.isnan(old - new) else abs(old - new)
    elif old != new:
        yield math.inf


def run_side(checkout: Path, folder: Path, **rows_by_way: dict[str, list[Any]]) -> dict[str, Any]:
    command = [sys.executable, str(Path(__file__).resolve()), "--side", str(checkout.resolve())]
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve()), "HF_MODULES_CACHE": str(folder / "modules")}
    options: dict[str, Any] = {"cwd": folder, "env": environment, "stdout": subprocess.PIPE, "text": True}
    printed = subprocess.run(command, input=json.dumps(rows_by_way), check=True, **options).stdout
    return json.loads(printed.splitlines()[-1])


def answer(way: str, model: str, rows: list[Any], checkout: str) -> list[Any]:
    """In a side's own process. The way "export" only writes the folder that "exported" and "remote" open."""
    options = {"top_k": None} if MODELS[model] == "pairs" else {}
    if way == "remote":
        from transformers import pipeline

        remote = pipeline(TASKS[MODELS[model]], model=f"export-{model}", trust_remote_code=True, batch_size=8)
        assert type(remote.model).__module__.startswith("transformers_modules"), "The installed code ran."
        return remote(rows, **options)
    from framesem import cli, load_pipeline

    assert Path(cli.__file__).is_relative_to(checkout), f"{cli.__file__} is not of {checkout}."
    if way == "export":
        cli.main(["export", model, f"export-{model}"])
        return []
    return load_pipeline(model if way == "bundled" else f"export-{model}")(rows, **options)


def side(checkout: str) -> None:
    answers = {
        way: {model: answer(way, model, rows.get(kind, []), checkout) for model, kind in MODELS.items()}
        for way, rows in json.load(sys.stdin).items()
    }
    print(json.dumps(answers))


if __name__ == "__main__":
    side(sys.argv[2]) if sys.argv[1:2] == ["--side"] else main()
