"""The manual's Python runs, and its links lead somewhere."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

import framesem

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("model_cards/*.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "Seller"),
        ("docs/api.md", "'answer': 'Ann'"),
        ("docs/check.md", "['supported', 'not_found']"),
        ("docs/dedupe.md", "['T1', 'T2', 'T1']"),
        ("docs/match.md", "not_duplicate"),
        ("docs/parser.md", "Cognizer"),
        ("docs/events.md", "The bank the money True"),
        ("docs/ecosystem.md", "contradiction"),
        ("docs/fmsr.md", "LABEL_"),
        ("docs/ssmrc.md", "'answer': 'Tom'"),
        ("docs/training.md", "train_loss"),
    ],
)
def test_python_blocks(page, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(block, {})
    assert printed in capsys.readouterr().out


def test_the_reference_is_fresh():
    written = runpy.run_path(str(ROOT / "maintenance/write_reference.py"))["reference"]()
    assert (ROOT / "docs/api.md").read_text(encoding="utf-8") == written, "Run maintenance/write_reference.py."


@pytest.mark.slow
def test_the_examples_in_public_docstrings():
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL))
    names = {name: getattr(framesem, name) for name in framesem.__all__}
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(sessions, names, "api", None, 0))
    assert tried and not failed
