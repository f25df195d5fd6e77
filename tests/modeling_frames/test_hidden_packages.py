"""A user's script may lie beside a `processors.py` of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PARSE = """
import sys, processors
from framesem import FrameParser, load_pipeline
print(processors.OWN, FrameParser.from_pretrained(sys.argv[1]).parse("We ran.").text)
print(load_pipeline(sys.argv[1])("We ran.")["text"])
from framesem.cli.main import main
main(["match", "a", "b"])
"""


def run_beside(own, script, folder, *arguments):
    (folder / own).parent.mkdir(exist_ok=True)
    (folder / own).write_text("OWN = 'mine'")
    (folder / "script.py").write_text(script)
    command, environment = [sys.executable, folder / "script.py", *arguments], os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.slow
def test_the_parser_works_and_a_command_names_the_file(tiny_parser_folder, tmp_path):
    done = run_beside("processors.py", PARSE, tmp_path, tiny_parser_folder)
    assert done.stdout == "mine We ran.\nWe ran.\n"
    assert done.stderr.splitlines()[-1].startswith(f"error: {tmp_path / 'processors.py'} hides")


@pytest.mark.parametrize("own", ["processors.py", "processors/__init__.py"])
@pytest.mark.parametrize(
    "script",
    [
        "from framesem import FrameProcessor",
        "import modeling_fmsr",
        "import modeling_ssmrc",
        "import framesem.training",
    ],
)
def test_every_way_to_a_model_names_the_file(own, script, tmp_path):
    assert f"{tmp_path / own} hides" in run_beside(own, script, tmp_path).stderr.splitlines()[-1]
