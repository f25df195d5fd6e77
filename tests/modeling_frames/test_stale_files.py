"""A model that replaces another keeps none of the earlier one's files."""

import shutil

import pytest

import tiny
from framesem import FrameParser
from framesem.hub.folders import publish
from framesem.hub.upload import Repository
from modeling_frames.writing import files_in, writing_model
from runs import small_lexicon


@pytest.fixture(scope="module")
def parsers(tmp_path_factory):
    folder, parser = tmp_path_factory.mktemp("parsers"), tiny.parser(lexicon=small_lexicon())
    tiny.with_events(parser).save_pretrained(folder / "events")
    parser.save_pretrained(folder / "plain")
    return folder / "events", folder / "plain"


def test_overwriting_a_folder_keeps_only_the_users_files(parsers, tmp_path):
    folder = shutil.copytree(parsers[0], tmp_path / "run")
    own = ["checkpoint-1/model.safetensors", "my_script.py", "notes.txt", "vectors.safetensors"]
    for name in [*own, "frame_parser/events.safetensors", "update/update.safetensors", "modeling_fmsr.py", "vocab.txt"]:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    with writing_model(folder) as new:
        shutil.copytree(parsers[1], new, dirs_exist_ok=True)
    assert files_in(folder) == sorted([*own, *files_in(parsers[1])])


def test_publishing_again_deletes_the_old_events(parsers, hub):
    publish(str(parsers[0]), Repository("us/parser"))
    files = hub.repositories["us/parser"].files
    files()["notes.txt"] = b"Mine."
    before = set(files())
    publish(str(parsers[1]), Repository("us/parser"))
    assert before - set(files()) == {"rolesets.json.gz"}


def test_events_that_another_tool_left_are_not_read(parsers, tmp_path):
    for parser in parsers:
        shutil.copytree(parser, tmp_path, dirs_exist_ok=True)
    assert FrameParser.from_pretrained(parsers[0]).rolesets and not FrameParser.from_pretrained(tmp_path).rolesets
