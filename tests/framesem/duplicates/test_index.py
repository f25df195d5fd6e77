"""The saved index. Here a text is an angle, and two texts are duplicates within ten degrees."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from framesem import InputError
from framesem.duplicates import index as index_module
from framesem.duplicates.entries import DedupeRow
from framesem.duplicates.finder import DuplicateFinder
from framesem.duplicates.index import growing_index, read_index, remove_rows
from framesem.duplicates.scorer import DuplicateScorer

SAMPLES = Path(__file__).parents[2] / "samples"
SCORER = DuplicateScorer(
    lambda pairs: [{"scores": {"yes": abs(int(a) - int(b)) <= 10}} for a, b in pairs], "yes", is_symmetric=True
)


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


def added(path, texts, ids=None, embedder=None, **cells):
    """Runs a list through the index. None stands for a bad row, which has a place and no result."""
    embedder, ids = embedder or Circle(), ids or [None] * len(texts)
    rows = [DedupeRow(text, place, ids[place - 1], cells) for place, text in enumerate(texts, 1) if text is not None]
    found = DuplicateFinder(embedder, SCORER, embedder_name=f"circle-{embedder.turn}").group(rows, path)
    return [(row["group"], row["kept"], row["kept_id"]) for row in found.results]


def kept(*arguments, **options):
    return [is_kept for _, is_kept, _ in added(*arguments, **options)]


def test_old_texts_are_not_encoded_again_and_keep_their_groups(path):
    assert added(path, ["0", "90", "4", ""]) == [(1, True, 1), (2, True, 2), (1, False, 1), (3, True, 4)]
    found = added(path, ["180", "95", "0", "183", ""], embedder=(embedder := Circle()))
    assert found == [(4, True, 5), (2, False, 2), (1, False, 1), (4, False, 5), (5, True, 9)]
    assert embedder.encoded == ["180", "95", "183"]


@pytest.mark.parametrize("ids", [None, ["a", "b", "b"]])
def test_a_list_that_is_run_again_is_not_its_own_duplicate(path, ids):
    first = added(path, ["0", "90", "90"], ids)
    assert [is_kept for _, is_kept, _ in first] == [True, True, False]
    added(path, ["3"])
    assert added(path, ["0", "90", "90"], ids) == first and len(read_index(path).entries) == 4


def test_an_export_may_overlap_the_last(path):
    added(path, ["0", "90"], [1, 2])
    assert added(path, ["90", "90"], ["2", "3"]) == [(2, True, 2), (2, False, 2)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["0", None, "90", "180"], ["0", "45", "90", "180"]),
        (["0", None], ["0", "45"]),
        (["0", "90"], ["0", "90", "180", "270", "45"]),
        (["0", "90", "180"], ["180", "0", "90"]),
        (["0", "30", "60", "90", "120", "150", "180"], ["120", "150", "180", "210"]),
    ],
    ids=["repaired", "short and repaired", "grown", "sorted", "overlapping"],
)
def test_a_changed_list_without_ids_loses_no_row(path, first, second):
    added(path, first)
    found = added(path, second)
    assert all(is_kept for _, is_kept, _ in found) and len({kept_id for *_, kept_id in found}) == len(second)
    assert added(path, second) == found and len(read_index(path).entries) == len({*first, *second} - {None})


def test_a_repaired_list_keeps_its_duplicates(path):
    assert kept(path, ["0", "0", None, "3"]) == [True, False, False]
    assert kept(path, ["0", "0", "0", "3"]) == [True, False, False, False]
    assert len(read_index(path).entries) == 4


def test_the_same_text_from_another_customer_is_a_duplicate(path):
    assert [kept(path, ["0"], customer=name) for name in ("Ann", "Bo", "Ann")] == [[True], [False], [True]]


@pytest.mark.parametrize("blank", ["", " ", None, float("nan"), "nan", "NULL", "N/A"])
def test_a_blank_id_is_no_id(path, blank):
    assert added(path, ["0", "90"], [blank, "1"]) == [(1, True, "row 1"), (2, True, "1")]
    for _ in range(2):
        assert added(path, ["180", "0"], ["2", blank]) == [(3, True, "2"), (1, False, "row 1")]


def test_an_edited_row_is_no_duplicate_of_itself(path):
    added(path, ["0", "2"], ["a", "b"])
    assert added(path, ["1", "2"], ["a", "b"]) == [(1, True, "a"), (1, False, "a")]


def test_an_index_of_no_bytes_is_refused(path):
    path.touch()
    with pytest.raises(InputError, match=r"a\.index is an empty file"):
        added(path, ["0"])


def test_removed_rows_leave_no_copy(path):
    added(path, ["1234567", "90"], ["T-1", "T-2"], note="first secret " * 1000)
    added(path, ["1234568", *map(str, range(1000, 1300))], ["T-3", *range(300)])
    assert read_index(path).entries[2].duplicate_of == "1234567"
    vector = read_index(path).entries[0].vector

    assert remove_rows(path, ["T-1", "T-2", "T-9", 7.0]) == (3, 300, ["T-9"])
    assert list(path.parent.iterdir()) == [path]
    assert not any(trace in path.read_bytes() for trace in (b"1234567", b"secret", b"T-1"))
    assert vector not in [entry.vector for entry in read_index(path).entries if entry.id == "T-3"]


def test_the_copies_of_a_removed_row_are_still_found_and_its_numbers_stay_unused(path):
    added(path, ["0", "0", "90"])
    assert remove_rows(path, ["1", "3"]) == (2, 1, [])
    assert added(path, ["4", "90"]) == [(1, False, 2), (3, True, 5)]


def test_a_given_id_goes_before_a_row_number(path):
    added(path, ["0", "90"])
    added(path, ["180"], ["1"])
    remove_rows(path, [1])
    assert [entry.text for entry in read_index(path).entries] == ["0", "90"]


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
            added(path, ["1"] * 10, note="n" * 10**6)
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
        ("PRAGMA user_version = 3", "format version 3"),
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


def test_version_1_remembers_its_lists_without_ids(path):
    """The sample had the lists 0 90, then 180, then 270 with the id 7."""
    shutil.copy(SAMPLES / "duplicates-v1-lists.index", path)
    assert added(path, ["0", "45", "90"]) == [(1, True, 1), (5, True, 5), (2, True, 2)]
    assert added(path, ["180"]) + added(path, ["270"], [7]) == [(3, True, 3), (4, True, 7)]
    assert kept(path, ["270", "90"]) == [False, False]


@pytest.mark.parametrize("version", [1, 2])
def test_the_samples_open(version):
    index = read_index(SAMPLES / f"duplicates-v{version}.index")
    assert index.embedding_model == "sentence-transformers/all-MiniLM-L12-v2"
    assert [(entry.id, entry.text, entry.group, len(entry.vector)) for entry in index.entries] == [
        ("A", "Why is the sky blue?", 1, 768),
        ("B", "How can I learn to cook?", 2, 768),
        ("C", "how can I learn to cook?", 2, 0),
    ]
