import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation_samples import STORED_SAMPLE, annotations, corenlp_record, quick, semafor_record, write_records
from frame_parsing.annotation.annotation import Annotation
from frame_parsing.formats.annotation_files import read_annotations, write_annotations
from modeling_frames.errors import InputError


def texts_in(path):
    return [annotation.text for annotation in read_annotations(path)]


def test_the_stored_sample_of_version_1_opens():
    first, second = read_annotations(STORED_SAMPLE)
    assert [(frame.target_text, frame.elements_known) for frame in first.frames] == [("gave up", True), ("won", False)]
    assert second.frames[0].elements[0].pieces == ((0, 3), (15, 23))


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
@quick
@given(written=st.lists(annotations(), max_size=2))
def test_what_is_written_reads_back(tmp_path, name, written):
    write_annotations(written, tmp_path / name)
    assert list(read_annotations(tmp_path / name)) == written


def test_line_breaks_and_half_an_emoji_survive(tmp_path):
    text = "a\nb\r\u2028c\x85\ud83d"
    write_annotations([Annotation(text)], tmp_path / "out.jsonl")
    assert texts_in(tmp_path / "out.jsonl") == [text]


def test_the_name_chooses_conllu_and_compression(tmp_path):
    path = tmp_path / "out.conllu.gz"
    write_annotations(read_annotations(STORED_SAMPLE), path)
    assert gzip.decompress(path.read_bytes()).startswith(b"# sent_id = 1-1\n")
    assert texts_in(path) == ["Zoë gave it up.", "🍰 won.", "Tea, she said, is ready."]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeff{"text": "a"}\r\n\r\n{"text": "b"}',
        '\n[{"text": "a"}, {"text": "b"}]\n',
        json.dumps([{"text": "a"}, {"text": "b"}], indent=2),
        '{\n"text": "a"\n}\n{\n"text": "b"\n}\n',
    ],
)
def test_json_is_read_as_lines_or_an_array_or_indented(tmp_path, content):
    (tmp_path / "in.txt").write_bytes(content.encode())
    assert texts_in(tmp_path / "in.txt") == ["a", "b"]


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_conllu_is_read_with_any_line_ends(tmp_path, line_end):
    path = tmp_path / "in.conllu"
    write_annotations([Annotation("a b"), Annotation("c")], path)
    path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    assert texts_in(path) == ["a b", "c"]


def test_the_content_of_each_record_tells_its_format(tmp_path):
    semafor = [semafor_record("Hi !"), semafor_record("Go !", ("Motion", (0, 1), {}))]
    corenlp = [corenlp_record("Run!", "Run/0/ROOT !/1/punct"), corenlp_record("")]
    path = write_records(tmp_path / "in.json", *semafor, *corenlp, {"text": "Ours", "tokens": ["x"], "frames": []})
    assert texts_in(path) == ["Hi !", "Go !", "Run!", "", "Ours"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b'{"text": "a"}\n\n{"text": "b\n{"text": "c"}\n', "line 3: Invalid JSON"),
        (b'{"text": "a"}\n{"text": "b", "sentences": [[0, 5]]}\n', "line 2: The sentence [0, 5]"),
        (b'[\n{"text": "a"},\n{"txt": "b"}\n]', 'record 2: "text" is missing'),
        (b'[\n{"text": "a"},\n', "line 3: Invalid JSON"),
        (b'{\n"text": "a",\n"words": [,]}', "line 3: Invalid JSON"),
        (b'{"text": "a"}\n{"text": "caf\xe9"}\n', "line 2: This is not UTF-8"),
        (b'{"text": "a"}\n{"tokens": "a", "frames": []}\n', 'line 2: "tokens" has the wrong type'),
        (b'\n{"sentences": [{"tokens": 3}]}\n', "line 2: In CoreNLP sentence 1"),
        (b'{"a":' * 100_000, "line 1: The JSON is nested too deeply"),
        (b"\nPlain prose.\n", "line 2: Expected annotations in JSON or CoNLL-U"),
        (b"\n# text = a\n1\ta\n", "line 3: A CoNLL-U word has 10 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_with_the_line_and_the_cause(tmp_path, content, fault):
    path = tmp_path / "in.jsonl"
    path.write_bytes(content)
    with pytest.raises(InputError) as error:
        texts_in(path)
    assert str(error.value).startswith(f"{path}, {fault}")
    assert "\n" not in str(error.value)


def test_a_missing_or_cut_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.jsonl"):
        texts_in(tmp_path / "absent.jsonl")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(STORED_SAMPLE.read_bytes())[:60])
    with pytest.raises(InputError, match=r"cut\.gz: The gzip data is damaged"):
        texts_in(tmp_path / "cut.gz")


@pytest.mark.parametrize("name", [".", "absent/out.jsonl"])
def test_a_path_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="Cannot write"):
        write_annotations([], tmp_path / name)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    old = write_records(tmp_path / "out.jsonl", {"text": "old"})
    broken = write_records(tmp_path / "in.jsonl", {"text": "new"}, {})
    with pytest.raises(InputError, match="line 2"):
        write_annotations(read_annotations(broken), old)
    assert texts_in(old) == ["old"]
    assert set(tmp_path.iterdir()) == {old, broken}
