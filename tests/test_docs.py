"""The manual's Python runs, its commands exist, and its links lead somewhere."""

import doctest
import io
import re
import runpy
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import pytest
import torch

import framesem
from framesem.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [
    page
    for pattern in ("*.md", "docs/*.md", "model_cards/*.md", "benchmarks/**/README.md", "maintenance/*/README.md")
    for page in ROOT.glob(pattern)
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def shell_lines(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    return "".join(blocks).replace("\\\n", "").splitlines()


@cache
def flags_of(command):
    with redirect_stdout(io.StringIO()) as printed, pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    return set(re.findall(r"--[\w-]+", printed.getvalue()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_flags_and_scripts_that_a_page_names_exist(page):
    for line in [*shell_lines(page), *re.findall(r"`((?:framesem|python) [^`]+)`", page.read_text())]:
        for command, arguments in re.findall(r"(?:^|[|&] )framesem ([a-z]+)([^|&#]*)", line):
            assert set(re.findall(r"(?<= )--[\w-]+", arguments)) <= flags_of(command), line
        for module in re.findall(r"python -m (benchmarks[\w.]+)", line):
            path = ROOT / module.replace(".", "/")
            assert path.with_suffix(".py").is_file() or (path / "__main__.py").is_file(), line
        for file in re.findall(r"(?<= )(?:examples|maintenance)/[\w/]+\.(?:py|json|yaml)\b", line):
            assert (ROOT / file).is_file(), line


@pytest.fixture
def run_page(tmp_path, monkeypatch, capsys):
    """Runs a page's Python in an empty folder, and gives the names that it defined and what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(page):
        names = {}
        for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
            exec(block, names)
        return names, capsys.readouterr().out

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("README.md", "Seller"),
        ("docs/api.md", "'answer': 'Ann'"),
        ("docs/check.md", r"\['supported', 'not_found'\]"),
        ("docs/dedupe.md", r"\['T1', 'T2', 'T1'\]"),
        ("docs/match.md", "not_duplicate"),
        ("docs/parser.md", "Cognizer"),
        ("docs/events.md", "The bank the money True"),
        ("docs/ecosystem.md", r"\[\[{'label': 'entailment'.*\], \[{'label': 'contradiction'(?s:.*)hire.01 True"),
        ("docs/answer.md", "'answer': 'Ann'"),
        ("docs/ssmrc.md", "'answer': 'Tom'"),
    ],
)
def test_a_pages_python_prints_the_right_answer(page, expected, run_page):
    assert re.search(expected, run_page(page)[1])


@pytest.mark.slow
def test_the_new_matcher_of_the_manual_answers_the_same_once_saved(run_page):
    names, printed = run_page("docs/fmsr.md")
    logits = torch.tensor([float(number) for number in re.findall(r"-?\d\.\d+", printed)[:2]])
    answer = names["match"]({"text": "Ann sold Bo a car.", "text_pair": "Bo bought a car."})
    assert answer["score"] == pytest.approx(logits.softmax(0).max().item(), abs=1e-3)


@pytest.mark.slow
def test_the_training_loop_of_the_manual_saves_what_it_trained(run_page):
    names, _ = run_page("docs/training.md")
    saved = framesem.load_pipeline("my-run/checkpoint-1", device="cpu").model
    torch.testing.assert_close(saved.state_dict(), names["model"].cpu().state_dict())


def test_the_reference_is_fresh():
    written = runpy.run_path(str(ROOT / "maintenance/write_reference.py"))["reference"]()
    assert (ROOT / "docs/api.md").read_text(encoding="utf-8") == written, "Run maintenance/write_reference.py."


@pytest.mark.slow
def test_the_examples_in_public_docstrings():
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL))
    names = {name: getattr(framesem, name) for name in framesem.__all__}
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(sessions, names, "api", None, 0))
    assert tried and not failed
