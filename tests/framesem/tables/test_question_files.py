import gzip
import json

import pytest

from framesem import InputError
from framesem.tables.question_files import read_questions

EXPECTED = ("Ann ran.\nBo sat.", "Who sat?", ["Ann", "Bo"], 1)
PASSAGE, QUESTION, CHOICES, _ = EXPECTED
RACE = {"article": PASSAGE, "questions": [QUESTION], "options": [CHOICES], "answers": ["B"], "id": "a.txt"}
STORY = "\t".join(["id", "by", r"One.\newlineTwo\tab.", *["one: Q?\ta\tb\tc\td", "multiple: R: S?\te\tf\tg\th"] * 2])


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content):
        data = (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return list(read_questions(name))

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps({"passage": PASSAGE, "question": QUESTION, "choices": CHOICES, "label": 1})),
        ("hub.json", [{"article": PASSAGE, "answer": "B", "question": QUESTION, "options": CHOICES}]),
        ("race.txt", json.dumps(RACE)),
        ("dream.json.gz", [[PASSAGE.split("\n"), [{"question": QUESTION, "choice": CHOICES, "answer": "Bo"}], "1"]]),
        ("a.csv", f'passage,question,choices,label\n"{PASSAGE}",{QUESTION},"[""Ann"", ""Bo""]",1\n'),
        ("pandas.csv", f',passage,question,choices,label\n0,"{PASSAGE}",{QUESTION},"{CHOICES}",1.0\n'),
        (
            "typed.csv",
            f'\ufeffMy quiz\r\n\r\nPassage;QUESTION;Options;Answer\r\n"{PASSAGE}";{QUESTION};Ann | Bo;bo\r\n',
        ),
        ("wide.tsv", f'story\tquestion\tOption B\tOption A\tOption C\tlabel\n"{PASSAGE}"\t{QUESTION}\tBo\tAnn\t\tb\n'),
        ("swag.csv", f'sent1,sent2,ending0,ending1,label\n"{PASSAGE}",{QUESTION},Ann,Bo,1\n'),
    ],
)
def test_every_layout_gives_the_same_question(read, name, content):
    assert [(row.passage, row.question, row.choices, row.label) for row in read(name, content)] == [EXPECTED]


def test_a_folder_of_race(tmp_path):
    (tmp_path / "middle").mkdir()
    (tmp_path / "middle/.old").mkdir()
    (tmp_path / "README.txt").write_text("RACE")
    for name in ("2.txt", "1.txt", ".old/1.txt"):
        (tmp_path / "middle" / name).write_text(json.dumps(RACE | {"questions": [name]}))
    assert [row.question for row in read_questions(tmp_path)] == ["1.txt", "2.txt"]


@pytest.mark.parametrize(
    ("cells", "label"),
    [
        ({"passage": "", "choices": [3, 2, 1], "label": 2}, 2),
        ({"passage": "", "choices": [3, 2, 1], "answer": 2}, 1),
        ({"passage": "", "choices": ["B", "A"], "answer": "A"}, 1),
        ({"article": "", "options": ["B", "A"], "answer": "A"}, 0),
        ({"passage": "", "choices": ["x", "y"], "label": -1}, None),
        ({"passage": "", "choices": ["the", "a"], "answer": "A"}, 0),
        ({"passage": "", "A": "The", "B": "A", "x": 1, "answer": "A"}, 0),
        ({"passage": "", "choices": ["you", "I"], "label": "I"}, 1),
        ({"passage": "", "choices": "|Ann||Bo|", "label": "Bo"}, 1),
        ({"passage": "", **{letter: letter * 2 for letter in "ABCDEFGHIJ"}, "label": "J"}, 9),
    ],
)
def test_options_that_look_like_labels(read, cells, label):
    assert read("a.json", [cells | {"question": "?"}])[0].label == label


def test_a_passage_that_is_typed_only_once_warns(read, caplog):
    read("a.csv", "passage,question,choices\np,q,a|b\n,r,a|b\n")
    assert "row 3: This question has no passage" in caplog.text


def test_mctest(read, tmp_path):
    assert [row.label for row in read("a.tsv", STORY)] == [None] * 4
    (tmp_path / "a.ans").write_text("A\tD\tb\tC\r\n\r\n")
    rows = read("a.tsv", f"{STORY}\r\n")
    assert [(row.kind, row.label) for row in rows] == [("one", 0), ("multiple", 3), ("one", 1), ("multiple", 2)]
    assert (rows[3].passage, rows[3].question, rows[3].choices) == ("One.\nTwo\t.", "R: S?", list("efgh"))


@pytest.mark.parametrize(
    ("stories", "answers", "message"),
    [
        (f"{STORY}\n{STORY}", "A B C D", r"a\.tsv, row 2: a\.ans ends before"),
        (STORY, "A B C D\nA B C D", r"a\.ans, row 2: These answers have no story"),
        (STORY, "A B C", r"a\.ans, row 1: A story has 4 answers, and this has 3"),
        (STORY, "A B C E", r"a\.ans, row 1: The answer 'E' is not one of the 4"),
        (f"{STORY}\tmore", "A B C D", r"a\.tsv, row 1: .* this has 24"),
    ],
)
def test_answers_that_do_not_match_their_stories(read, tmp_path, stories, answers, message):
    (tmp_path / "a.ans").write_text(answers)
    with pytest.raises(InputError, match=message):
        read("a.tsv", stories)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p,q,only,0", "at least two options"),
        ("p,q,a|b,2", "label 2 is out of range"),
        ("p,q,a|b,maybe", "'maybe' is not an index"),
        ("p,q,['a' 'b' 'c'],0", "not a list"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(InputError, match=rf"a\.csv, row 3: .*{message}"):
        read("a.csv", f"passage,question,choices,label\np,q,a|b,0\n{row}\n")


def test_an_option_that_is_listed_twice_is_right_in_both_places(read):
    labelled, unlabelled = read("a.csv", 'passage,question,A,B,C,label\np,q,Bo,Ann,"Bo ",C\np,q,Bo,Ann,Bo,\n')
    assert [labelled.is_right(index) for index in range(3)] == [True, False, True]
    assert not unlabelled.is_right(0)
