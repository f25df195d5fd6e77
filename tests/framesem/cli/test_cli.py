import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import tiny
from framesem import Annotation, load_pipeline, read_annotations
from framesem.jobs.parse import ParseJob

PAIR = {"text": "a dog", "text_pair": "a cat"}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tiny.fmsr(takes_pairs=True).save_pretrained(folder)
    tiny.processor().save_pretrained(folder)
    return str(folder)


def test_parse_answers_every_line_in_every_form(framesem, model, tmp_path, tiny_parser):
    texts = ["They chose cake. We ran.", "", "=1+1 <b>dog</b> ran"]
    (tmp_path / "in.txt").write_text("\n".join(texts) + "\n")
    expected, command = tiny_parser.parse(texts), ["parse", "--model", model, "--device", "cpu", "--file", "in.txt"]

    assert [Annotation.from_dict(json.loads(line)) for line in framesem(*command, "--json").splitlines()] == expected
    rows = list(csv.DictReader(io.StringIO(framesem(*command, "--csv"))))
    assert [row["frame"] for row in rows] == [record["frame"] for a in expected for record in a.to_records()]
    assert (rows[-1]["text_index"], rows[-1]["sentence"]) == ("2", "'=1+1 <b>dog</b> ran")
    (tmp_path / "out.conllu").write_text(framesem(*command, "--conllu"))
    assert [a.text for a in read_annotations(tmp_path / "out.conllu")] == [
        "They chose cake.",
        "We ran.",
        "=1+1 dog ran",
    ]
    assert expected[0].frames[0].frame in framesem(*command, "--html", "page.html")
    assert "<svg" in (page := (tmp_path / "page.html").read_text()) and "<b>" not in page


def test_parse_takes_given_targets(framesem, model, tmp_path):
    frames = [{"target": [[5, 10]], "frame": "Choosing"}, {"target": [[11, 15]]}]
    (file := tmp_path / "given.jsonl").write_text(line := json.dumps({"text": "They chose cake.", "frames": frames}))
    command = "parse", "--model", model, "--file", "given.jsonl", "--targets", "--json"
    chose, cake = json.loads(framesem(*command))["frames"]
    assert (chose["frame"], cake["target_text"]) == ("Choosing", "cake")
    file.write_text(f"{line}\n\n{line.replace('Choosing', 'Chosing')}")
    with pytest.raises(SystemExit, match=r"given\.jsonl, line 3: .*Did you mean Choosing"):
        framesem(*command)


def test_match_explains_in_words_and_in_a_picture(framesem, model, tmp_path):
    command = "match", "--model", model, "They chose <b>cake</b>.\x1b[2J", "We chose cake."
    plain, explained = (json.loads(framesem(*command, "--json", *flags)) for flags in ([], ["--explain"]))
    frames = explained.pop("explanation")["frames"]
    assert explained == plain
    shown = framesem(*command, "--picture", "match.svg")
    drawn = "".join(ElementTree.parse(tmp_path / "match.svg").getroot().itertext())
    assert frames[0]["first"]["frame"] in shown and "\x1b" not in shown
    assert frames[0]["first"]["frame"] in drawn and "<b>cake</b>" in drawn


def test_match_answers_every_row_in_order(framesem, model, tmp_path):
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("ID", "Premise", "Hypothesis"), *((7, *pair) for pair in tiny.PAIRS)])
    results = [
        json.loads(line) for line in framesem("match", "--model", model, "--file", "pairs.csv", "--json").splitlines()
    ]
    expected = [load_pipeline(model)({"text": first, "text_pair": second}) for first, second in tiny.PAIRS]
    assert [(r["label"], r["score"]) for r in results] == [
        (e["label"], pytest.approx(e["score"], abs=1e-3)) for e in expected
    ]
    assert sum(results[0]["scores"].values()) == pytest.approx(1, abs=1e-5)
    assert framesem("match", "--model", model, *tiny.PAIRS[0]).startswith(
        f"{expected[0]['label']} {expected[0]['score']:.3f}"
    )


def test_export_never_overwrites(framesem, model):
    framesem("export", model, "new/copy")
    assert load_pipeline("new/copy")(PAIR) == pytest.approx(load_pipeline(model)(PAIR), abs=1e-6)
    with pytest.raises(SystemExit, match="not an empty folder"):
        framesem("export", model, "new")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["parse"], "either a text or --file"),
        (["parse", "--file", "absent.txt"], r"absent\.txt"),
        (["parse", "x" * 1_000_001], "limit is 1,000,000"),
        (["parse", "a", "--model", "."], "no frame parser"),
        (["parse", "a", "--model", "MODEL", "--device", "gpu"], "device 'gpu'"),
        (["parse", "a", "--model", "MODEL", "--html", "absent/page.html"], "folder does not exist"),
        (["match", "a", "b", "--output", "out.xlsx"], "must end in one of .jsonl, .csv, .parquet"),
        (["match", "a", "b", "--output", "absent/out.csv"], "folder does not exist"),
        (["match", "a", "b", "--model", "MODEL", "--threshold", "0.5"], "--positive-label"),
        (["match", "a", "b", "--model", "MODEL", "--positive-label", "yes"], "not among the model's labels"),
        (["match", "a", "b", "--model", "MODEL", "--fast", "--device", "meta"], "for a CPU"),
        (["answer", "--passage=p", "--question=q", *["--choice=c"] * 101], "may have 100 options"),
        (["match", "a", "b", "c"], "each in quotes"),
        (["match", "a", "--model", "MODEL"], "compares two texts"),
        (["match", "a", "b", "--model", "fmsr-snl"], "Bundled: checker, fmsr-nli, fmsr-qqp"),
        (["match", "a", "b", "--model", "."], "no model in"),
        (["match", "a", "b", "--model", "./no/such/folder"], "Cannot load"),
    ],
)
def test_a_mistake_ends_in_one_line(framesem, model, arguments, cause):
    with pytest.raises(SystemExit, match=f"^error: [^\n]*{cause}[^\n]*$"):
        framesem(*(model if argument == "MODEL" else argument for argument in arguments))


def test_bad_input_is_refused_before_torch_loads():
    code = "import sys; sys.modules['torch'] = None; import framesem.__main__"
    done = subprocess.run([sys.executable, "-c", code, "match", "--file", "absent.csv"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1) and "absent.csv" in done.stderr


def test_parse_gives_only_the_layers_that_are_named(framesem, model):
    command = "parse", "--model", model, "They chose cake.", "--layers"
    for layers, keys in (("syntax", {"words"}), ("frames,syntax", {"words", "frames"})):
        assert {"words", "frames", "events"} & set(json.loads(framesem(*command, layers, "--json"))) == keys
    with pytest.raises(SystemExit, match="--csv needs the layer frames"):
        framesem(*command, "syntax", "--csv")


def test_a_folder_named_parser_has_its_own_inventories(framesem, tiny_parser):
    tiny_parser.save_pretrained("parser")
    _, rolesets = ParseJob().inventories
    assert rolesets is None, "The bundled parser has rolesets, and this one has none."


def test_a_missing_model_is_not_blamed_on_the_web_page(framesem):
    Path("empty").mkdir()
    with pytest.raises(SystemExit, match=r"^error: There is no frame parser in empty"):
        framesem("parse", "We ran.", "--model", "empty", "--html", "page.html")
