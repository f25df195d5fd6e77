"""A user's frames in the bundled parser, and in what is built on it."""

import csv
import io
import re
import shlex
from pathlib import Path

import pytest
import torch

import tiny
from frame_parsing.lexicon.definitions import definition_table, project_definitions
from frame_parsing.lexicon.lexicon import Lexicon
from framesem import FrameParser, FrameProcessor, event_table, load_pipeline
from modeling_frames.errors import InputError
from runs import COMMANDS, run_script, write_inputs, write_rows

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
FRAMES = """
Fee_charge:
  definition: A provider asks a customer to pay for a service.
  words: [charge.v, write off.v]
  roles: {Provider: The company that asks to be paid., Customer: The person who must pay., Fee: The money.}
  examples: ["[Provider: The bank] *charged* [Customer: me] [Fee: $30]."]
Outage:
  definition: A service stops working.
  words: service outage.n
Hiring:
  words: onboard.v
escalate.90:
  definition: pass to someone more senior
  roles: {ARG0: sender, ARG1: problem, ARG2: recipient}
"""
UNRELATED = ["Ann sold Bo a car.", "The charge of the battery was low.", "She wrote the name on the box off the list."]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("own") / "frames.yaml").write_text(FRAMES)
    return path


@pytest.fixture(scope="module")
def parser(bundled_parser, file):
    return bundled_parser.with_lexicon(file)


def frames(parser, text):
    return {one.target_text: one.frame for one in parser.parse(text).frames}


def readings(parser, texts):
    return [
        [(f.frame, f.target, [(e.role, e.spans) for e in f.elements]) for f in a.frames] for a in parser.parse(texts)
    ]


def test_a_definition_is_encoded_into_the_space_of_the_bundled_table():
    rows = list(range(0, Lexicon.load().label_count, 1000))
    vectors = project_definitions([Lexicon.load().definitions[row] for row in rows])
    torch.testing.assert_close(vectors, definition_table()[rows], atol=0.02, rtol=0)


def test_own_words_win_over_framenets_with_no_examples(parser, bundled_parser):
    text = "The gym charged Ann twice."
    assert frames(bundled_parser, text)["charged"] != "Fee_charge"
    (billing,) = (frame for frame in parser.parse(text).frames if frame.frame == "Fee_charge")
    assert ("Provider", "The gym") in [(one.role, one.text) for one in billing.elements]
    assert "Fee_charge" in frames(parser, "They wrote the debt off.").values()
    assert frames(parser, "We onboarded Bo.")["onboarded"] == "Hiring"


def test_other_words_and_parts_of_speech_are_read_as_before(parser, bundled_parser):
    assert readings(parser, UNRELATED) == readings(bundled_parser, UNRELATED)
    assert "Fee_charge" not in bundled_parser.lexicon.frames


def test_events_have_own_frames_rolesets_and_columns(parser):
    texts = ["The gym charged Ann $40.", "There were two service outages."]
    table = event_table(texts, parser=parser, frame=["Fee_charge", "Outage"])
    assert (list(table["frame"]), table["role_provider"][0]) == (["Fee_charge", "Outage"], "The gym")
    (event,) = parser.parse("Ann escalated the ticket.").events
    assert (event.roleset, [one.name for one in event.arguments]) == ("escalate.90", ["sender", "problem"])
    with pytest.raises(InputError, match=r"no frame 'Fee_chrge'. Did you mean Fee_charge"):
        event_table(texts, parser=parser, frame="Fee_chrge")


def test_an_exported_parser_keeps_them_and_draws_their_definitions(framesem, parser, file):
    framesem("export", "parser", "mine", "--lexicon", file)
    texts = ["The gym charged Ann $40 and escalated it.", *UNRELATED]
    assert FrameParser.from_pretrained("mine", lexicon=file).parse(texts) == parser.parse(texts)
    framesem("parse", texts[0], "--model", "mine", "--html", "page.html")
    assert "The company that asks to be paid." in Path("page.html").read_text()


def test_a_matcher_reads_them_and_is_saved_with_them(bundled_parser, file, tmp_path):
    tiny.fmsr(takes_pairs=True).save_pretrained(tmp_path / "plain")
    FrameProcessor(tiny.tokenizer(), bundled_parser).save_pretrained(tmp_path / "plain")
    plain, own = (load_pipeline(tmp_path / "plain", lexicon=lexicon) for lexicon in (None, file))
    pair, unrelated = ({"text": text, "text_pair": "We ran."} for text in ("They charged Bo.", UNRELATED[0]))
    assert own(unrelated) == plain(unrelated)
    assert own(pair) != plain(pair)
    assert "Fee_charge" in str(own(pair, explain=True))
    own.save_pretrained(tmp_path / "own")
    assert load_pipeline(tmp_path / "own")(pair) == own(pair)


def test_a_matcher_is_trained_with_them(bundled_parser, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs()
    write_rows("pairs.jsonl", [{"text": "They charged Bo.", "text_pair": "We ran.", "label": i} for i in (0, 1)])
    run_script(f"{COMMANDS['matcher'].replace('--parser parser', '')} --lexicon {file} --max_steps 1 --output_dir out")
    trained = load_pipeline("out")
    own = trained.processor.parser.network.definitions[trained.processor.parser.lexicon.frame_id("Fee_charge")]
    table = trained.model.fmsr.frame_branch.definitions.weight
    torch.testing.assert_close(table[bundled_parser.lexicon.label_count], own, atol=0.01, rtol=0)


def test_an_example_of_another_sense_frees_a_word_and_framenet_is_not_forgotten(parser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = 'Notification_of_charges:\n  examples: ["Police *charged* him with theft."]\n'
    Path("frames.yaml").write_text(FRAMES + other)
    run_script(f"train_frame_parser.py {ROOT}/examples/recipes/own_frames.json --lexicon frames.yaml")
    taught, crime = FrameParser.from_pretrained("runs/my-parser"), "Prosecutors charged her with murder."
    assert (frames(parser, crime)["charged"], frames(taught, crime)["charged"]) == (
        "Fee_charge",
        "Notification_of_charges",
    )
    assert frames(taught, "The bank charged us $50.")["charged"] == "Fee_charge"
    assert readings(taught, UNRELATED) == readings(parser, UNRELATED)


def test_the_manuals_page(framesem):
    Path("examples").symlink_to(ROOT / "examples")
    page = (ROOT / "docs/own-frames.md").read_text()
    assert (ROOT / "examples/tutorial/frames.csv").read_text().splitlines()[2].split(",")[2] in page
    tables = []
    for line in re.findall(r"^(?:framesem|python examples/).*", page.replace("\\\n", ""), re.MULTILINE):
        if line.startswith("python"):
            run_script(line.removeprefix("python examples/"))
        elif (printed := framesem(*shlex.split(line)[1:])) and "--csv" in line:
            tables.append([(row["role_party"], row["role_contract"]) for row in csv.DictReader(io.StringIO(printed))])
    assert tables == 2 * [[("Acme", "the lease"), ("by Halden", "The support contract")]]
