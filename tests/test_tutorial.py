"""The tutorial's commands, as written."""

import csv
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "examples/tutorial"
PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
THINGS = ["dog", "cat", "car", "cake", "man"] * 4


def save(name, *rows):
    """As Excel does in much of Europe."""
    with Path(name).open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_the_output_that_it_shows(framesem):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    steps = re.findall(r"```sh\nframesem ([^\n]*)\n```\n\n```text\n(.*?)```", PAGE, re.DOTALL)
    assert len(steps) == 2
    for command, shown in steps:
        assert (framesem(*shlex.split(command)) + framesem.stderr).startswith(shown)


@pytest.mark.slow
def test_every_step_on_a_spreadsheets_files_and_a_tiny_matcher(framesem, matcher, monkeypatch):
    pairs = [(n, f"How do you draw a {thing}?", f"Who’s sold the {THINGS[n // 2]}?") for n, thing in enumerate(THINGS)]
    save(
        "labelled.csv",
        ["ID", "Question1", "Question2", "is_duplicate"],
        *((*row, ["No", "yes"][row[0] % 2]) for row in pairs),
    )
    save("rest.csv", ["ID", "Question1", "Question2"], *pairs[:3], [3, "one cell short"])
    save("questions.csv", ["id", "question"], *(row[:2] for row in pairs[:6]))
    save("faq.csv", ["question", "answer"], ["How do you draw a dog?", "Step by step."])
    shutil.copytree(matcher, "fmsr-same")

    blocks = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    for program, *arguments in map(shlex.split, "".join(blocks).replace("\\\n", "").splitlines()):
        if program == "framesem":
            framesem(*arguments)
        elif program == "python":
            monkeypatch.setattr(sys, "argv", arguments)
            runpy.run_path(str(SAMPLES / arguments[0]), run_name="__main__")

    scored, groups = rows_of("scored.csv"), [row["group"] for row in rows_of("groups.csv")]
    assert [(row["ID"], bool(row["label"]), bool(row["error"])) for row in scored][2:] == [
        ("2", True, False),
        ("3", False, True),
    ]
    assert scored[0]["Question2"] == pairs[0][2] and len(groups) == 6 and groups[0] == groups[5]
    assert rows_of("answers.csv")[0]["match_answer"] == "Step by step."
