"""The saved index. Here a text is an angle, and two texts are duplicates within ten degrees."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from framesem import InputError
from framesem.duplicates import index as index_module
from framesem.duplicates.entries import Entry, identify
from framesem.duplicates.finder import Finder
from framesem.duplicates.index import growing_index, read_index
from framesem.duplicates.judge import Judge

SAMPLE = Path(__file__).parents[2] / "samples/duplicates-v1.index"
JUDGE = Judge(lambda pairs: [{"scores": {"yes": abs(int(a) - int(b)) <= 10}} for a, b in pairs], "yes", True)


class Circle:
    device = "cpu"

    def __init__(self, turn=0):
        self.turn, self.encoded = turn, []

    def encode(self, texts, **_):
        self.encoded += filter(str.isdecimal, texts)
        angles = np.radians([self.turn + (int(text) if text.isdecimal() else 0) for text in texts])
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.index"


def added(path, texts, ids=None, embedder=None):
    entries, embedder = [Entry(text, {}, place) for place, text in enumerate(texts, 1)], embedder or Circle()
    with growing_index(path) as index:
        index.use_embedder(embedder, f"circle-{embedder.turn}")
        identify(entries, ids, index.entries)
        return [(row["group"], row["kept"], row["kept_id"]) for row in Finder(embedder, JUDGE).grouped(entries, index)]


def test_old_texts_are_not_encoded_again_and_keep_their_groups(path):
    assert added(path, ["0", "90", "4", ""]) == [(1, True, 1), (2, True, 2), (1, False, 1), (3, True, 4)]
    found = added(path, ["180", "95", "0", "183", ""], embedder=(embedder := Circle()))
    assert found == [(4, True, 5), (2, False, 2), (1, False, 1), (4, False, 5), (5, True, 9)]
    assert embedder.encoded == ["180", "95", "183"]


@pytest.mark.parametrize("ids", [None, ["a", "b", "b"]])
def test_a_list_that_is_run_again_is_not_its_own_duplicate(path, ids):
    first = added(path, ["0", "90", "90"], ids)
    assert [kept for _, kept, _ in first] == [True, True, False]
    added(path, ["3"])
    assert added(path, ["0", "90", "90"], ids) == first and len(read_index(path).entries) == 4


def test_an_export_may_overlap_the_last(path):
    added(path, ["0", "90"], [1, 2])
    assert added(path, ["90", "90"], ["2", "3"]) == [(2, True, 2), (2, False, 2)]


def test_another_embedding_model_is_refused(path):
    added(path, ["0"])
    with pytest.raises(InputError, match="made with the embedding model circle-0, and circle-5 gives other vectors"):
        added(path, ["1"], embedder=Circle(turn=5))


def test_a_second_run_is_refused(path):
    with growing_index(path), pytest.raises(InputError, match="Another run is writing"):
        added(path, ["0"])


@pytest.mark.parametrize("before", [[], ["0"]])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_while_writing_leaves_the_index_as_it_was(path, before):
    added(path, before)
    if not (child := os.fork()):
        write = index_module._write
        index_module._write = lambda *record: os._exit(9) if record[1] == 9 else write(*record)
        try:
            # So large that SQLite has begun to write to the file itself.
            read_index(path).add([Entry("1", {"note": "n" * 10**6}, 1)] * 10)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9 and path.stat().st_size > 10**6
    assert [entry.text for entry in read_index(path).entries] == before
    assert added(path, ["90"]) == [(len(before) + 1, True, len(before) + 1)]


def test_a_changed_byte_is_refused_or_harmless(path):
    added(path, ["0", "90"])
    sound, entries = path.read_bytes(), [vars(entry) for entry in read_index(path).entries]
    for place in [place for place, byte in enumerate(sound) if byte]:
        path.write_bytes(sound[:place] + bytes([sound[place] ^ (1 << place % 8)]) + sound[place + 1 :])
        try:
            assert [vars(entry) for entry in read_index(path).entries] == entries
        except InputError as error:
            assert path.name in str(error)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 2", "format version 2"),
        ("PRAGMA application_id = 0", "not an index"),
        ("DELETE FROM records WHERE number = 2", "rows are missing"),
    ],
)
def test_what_is_not_our_index_is_refused(path, change, cause):
    added(path, ["0", "90"])
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(change)
    with pytest.raises(InputError, match=cause):
        added(path, ["1"])


def test_the_sample_opens():
    index = read_index(SAMPLE)
    assert index.embedding_model == "sentence-transformers/all-MiniLM-L12-v2"
    assert [(entry.id, entry.text, entry.group, len(entry.vector)) for entry in index.entries] == [
        ("A", "Why is the sky blue?", 1, 768),
        ("B", "How can I learn to cook?", 2, 768),
        ("C", "how can I learn to cook?", 2, 0),
    ]
