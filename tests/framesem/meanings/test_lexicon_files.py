"""A user's frames read the same however their file is laid out, and a fault names its row."""

from pathlib import Path

import openpyxl
import pytest

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.own_lexicon import extend
from framesem import lookup
from framesem.meanings.lexicon_files import bundled_with, read_lexicon
from framesem.training.parsing.own_frames import marked_examples
from modeling_frames.errors import InputError

HEADER = "frame,role,definition,words\n"
CLEAN = f"""{HEADER}Late_fee,,A fee for paying late.,"surcharge.v, late fee.n"
Late_fee,Payer,Who pays.,
Late_fee,Time,When.,
"""
LAYOUTS = {
    "merged.csv": "Our frames\n\nFrame;Role;Description;Lexical units\n"
    "Late fee;;A fee for paying late.;Surcharge (verb), late_fee.N\n;;;\n;Payer;Who pays.;\n;Time;When.;\n",
    "wide.csv": "name,definition,words,roles\n"
    'Late_fee,A fee for paying late.,surcharge.v; late fee.n,"Payer: Who pays.\n'
    'Time: When."\n',
    "repeated.tsv": "frame\tframe definition\trole\trole definition\twords\n"
    + "".join(
        f"Late_fee\tA fee for paying late.\t{role}\tsurcharge.v, late fee.n\n"
        for role in ("Payer\tWho pays.", "Time\tWhen.")
    ),
    "mapping.yaml": "Late_fee:\n  definition: A fee for paying late.\n  words: [surcharge.v, late fee.n]\n"
    "  roles:\n    Payer: Who pays.\n    Time: {definition: When., core: no}\n",
    "list.yml": "frames:\n- name: Late_fee\n  roles:\n  - {name: Payer, definition: Who pays.}\n  - Time: When.\n"
    "  definition: >\n    A fee for\n    paying late.\n  lexical_units: surcharge.v, late fee.n\n",
}


@pytest.fixture
def written(tmp_path):
    def write(text, name="frames.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def last_frame(path):
    return bundled_with(path)[0].stored_frames[-1]


def test_a_frame_is_stored_with_its_roles_and_the_forms_of_its_words(written):
    frame = last_frame(written(CLEAN))
    assert (frame["name"], frame["definition"]) == ("Late_fee", "A fee for paying late.")
    assert frame["roles"] == [["Payer", "Core", "Who pays."], ["Time", "Peripheral", "When."]]
    (_, [verb], *_), (_, noun, *_) = frame["units"]
    assert {"surcharge", "surcharges", "surcharged", "surcharging"} <= set(verb)
    assert noun == [["late"], ["fee", "fees"]]


@pytest.mark.parametrize("name", LAYOUTS)
def test_other_layouts_give_the_same_frame(written, name):
    assert last_frame(written(LAYOUTS[name], name)) == last_frame(written(CLEAN))


def test_an_accent_may_be_stored_apart_from_its_letter(written):
    assert last_frame(written(f"{HEADER}Re\u0301sume\u0301,,A CV.,cv.n\n"))["name"] == "Résumé"


def test_a_workbook_gives_the_same_frame(written, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER.strip().split(","))
    book.active.append(["Late_fee", None, "A fee for paying late.", "surcharge.v\nlate fee.n"])
    book.active.append([None, "Payer", "Who pays."])
    book.active.append([None, "Time", "When."])
    book.active.merge_cells("A2:A4")
    book.save(tmp_path / "frames.xlsx")
    assert last_frame(tmp_path / "frames.xlsx") == last_frame(written(CLEAN))


def test_a_bare_word_takes_its_known_parts_of_speech_and_irregular_forms(written):
    units = last_frame(written(f'{HEADER}Excess,,Too much.,"overpay, termination, frobnicate"\n'))["units"]
    assert [name for name, *_ in units] == ["overpay.v", "termination.n", "frobnicate.v", "frobnicate.n"]
    assert "overpaid" in units[0][1][0]


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (",Payer,Who pays.,", "row 2: This row names no frame"),
        ("Fee,,A fee.,", "row 2: Fee has no words"),
        ("Fee,,A fee.,fine.x", "row 2: 'fine.x' must end in"),
        ("Fee,,A fee.,fine.v fee.n", "row 2: .* Put commas"),
        ("Fee,,A fee.,fee.n\nFee,,Another.,", "row 3: Fee has a definition already"),
        ("Fee,,A fee.,fee.n\nFee,Payer,,\nFee,payer,,", "row 4: Each role of Fee needs a name of its own"),
        ("Cure,,Fixing a breach.,cure.v", "row 2: FrameNet has a frame Cure"),
        ("Hirring,,,onboard.v", "row 2: Hirring needs a definition and roles. Did you mean Hiring"),
        ("buy.01,ARG0,buyer,", "row 2: PropBank has a roleset buy.01"),
        ("buy.90,ARG0,buyer,cheaply.adv", "row 2: buy.90 needs a verb"),
        ("buy.90,Buyer,buyer,", "row 2: A roleset's roles are ARG0 to ARG6"),
    ],
)
def test_a_fault_names_its_file_and_row(written, rows, fault):
    with pytest.raises(InputError, match=f"frames.csv, {fault}"):
        bundled_with(written(f"{HEADER}{rows}\n"))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Fee:\n  words: fee.n\n  rolls: [Payer]\n", "line 3: Expected definition.*not 'rolls'"),
        ("Fee:\n  words: [fee.n\n", "not valid YAML"),
        ("# nothing\n", "no frame or roleset"),
    ],
)
def test_a_fault_in_yaml(written, text, fault):
    with pytest.raises(InputError, match=fault):
        read_lexicon(written(text, "frames.yaml"))


def test_a_roleset_is_refused_by_a_parser_without_events(written):
    with pytest.raises(InputError, match=r"row 2: waive.90 is a roleset, but this parser has no events"):
        extend(read_lexicon(written(f"{HEADER}waive.90,ARG0,waiver,\n")), Lexicon.load(), None)


def test_framenets_labels_keep_their_ids_in_task_models(written):
    old, (new, _) = Lexicon.load(), bundled_with(written(CLEAN))
    frames, roles = len(old.frames), len(old.roles)
    assert [new.frame_label(0), new.role_label(0), new.role_label(roles - 1)] == [1, frames + 1, frames + roles]
    own = [new.frame_label(frames), new.role_label(roles), new.role_label(roles + 1)]
    assert own == [frames + roles + 1, frames + roles + 2, frames + roles + 3]


def test_lookup_finds_frames_words_and_rolesets(written, framesem):
    file = written(f"{CLEAN}Hiring,,,onboard.v\nwaive.90,,forgo a fee,\nwaive.90,arg1,fee,\n")
    assert [frame["frame"] for frame in lookup("late fees", lexicon=file).frames] == ["Late_fee"]
    assert [frame["frame"] for frame in lookup("onboarded", lexicon=file).frames] == ["Hiring"]
    assert "ARG1  fee" in framesem("lookup", "waive.90", "--lexicon", file)


def test_an_example_is_read_from_its_marks(written):
    def read(example):
        file = written(f"{HEADER.strip()},example\nFee,,A fee.,bill.v,\nFee,Payer,,,{example}\nFee,Time,,,\n")
        return next(marked_examples(read_lexicon(file), bundled_with(file)[0]))

    (frame,) = (found := read("[ time : Today] we *billed* [Payer: the *firm*] *up*.")).frames
    assert found.text == "Today we billed the firm up."
    assert frame.target == ((9, 15), (20, 24), (25, 27))
    assert [(one.role, one.text) for one in frame.elements] == [("Time", "Today"), ("Payer", "the firm")]
    for example, fault in (("We billed [Payer: Bo].", "Mark an example"), ("We *billed* [Payee: Bo].", "mean Payer")):
        with pytest.raises(InputError, match=f"row 3: .*{fault}"):
            read(example)


def test_a_stored_lexicon_of_version_2_has_its_own_frames_and_words():
    lexicon = Lexicon.load(Path(__file__).parents[2] / "samples/lexicon-v2.json.gz")
    (unit,) = (lexicon.units[i] for i in lexicon.spellings["walked", "away"])
    assert lexicon.own_frames == ["Termination", "Escalation"]
    assert (unit.frame, unit.name, unit.is_own, unit.is_certain) == (0, "walk away.v", True, True)
