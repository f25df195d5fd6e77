"""One module and one line give a new job every door."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from framesem import InputError, load_job
from framesem.demo.page import build_page
from framesem.jobs import JOBS
from framesem.jobs.choosing import choose_models, make_jobs
from framesem.serving.server import build_app
from toy_job import CountJob

LETTER = {"subject": "A dog", "body": "We ran home."}


@pytest.fixture
def jobs(tiny_parser_folder):
    JOBS.append(CountJob)  # The one line.
    yield make_jobs(choose_models([tiny_parser_folder]), only=["count"])
    JOBS.remove(CountJob)


def test_it_has_a_command(jobs, framesem, tiny_parser_folder):
    Path("letters.csv").write_text("id,subject,body\n7,A dog,We ran home.\n")
    command = "count", "--model", tiny_parser_folder, "--file", "letters.csv"
    assert json.loads(framesem(*command, "--json", "--shortest", 3)) == {"id": "7", **LETTER, "words": 3}
    assert framesem(*command) == "words: 6\n"
    Path("letters.csv").write_text("subject,text\nA dog,We ran home.\n")
    with pytest.raises(SystemExit, match=r"letters\.csv, row 2: 'body': Field required"):
        framesem(*command)


def test_it_has_a_route_with_a_schema(jobs):
    client = TestClient(build_app(jobs, 1), base_url="http://localhost")
    assert client.post("/count", json={"inputs": LETTER, "parameters": {"shortest": 3}}).json() == [{"words": 3}]
    described = client.get("/openapi.json").json()
    schemas = described["components"]["schemas"]
    assert described["paths"]["/count"]["post"]["summary"] == "Count the words of a letter."
    assert schemas["Letter"]["required"] == ["subject", "body"]
    assert schemas["CountOptions"]["properties"]["shortest"]["minimum"] == 1
    assert schemas["WordCount"]["properties"]["words"]["description"] == "In the subject and the body."


def test_it_has_a_python_call(jobs, tiny_parser_folder):
    count = load_job("count", tiny_parser_folder)
    assert count(LETTER) == {"words": 6} and count([LETTER] * 2, shortest=4) == [{"words": 1}] * 2
    with pytest.raises(InputError, match=r"no option 'shortst'\. Did you mean shortest"):
        count(LETTER, shortst=4)
    with pytest.raises(InputError, match="Input 2: 'body': It should be a valid string"):
        count([LETTER, LETTER | {"body": 7}])


def test_it_has_a_tab_of_the_demo(jobs):
    (tab,) = (event for event in build_page(jobs).fns.values() if event.api_name == "count")
    assert "words&quot;: 3" in tab.fn("A dog", "We ran home.", "3")


def test_help_imports_no_torch():
    code = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; import framesem.__main__"
    done = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert done.returncode == 0 and "Say how two sentences are related." in done.stdout, done.stderr
