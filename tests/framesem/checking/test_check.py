"""The check from Python and from the command line, on tiny models; and once on the real ones."""

import csv
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification

import tiny
from framesem import InputError, check, load_checker
from framesem.checking.judges import Judge, Reading
from framesem.demo.page import build_page
from framesem.jobs import CheckJob
from framesem.jobs.loader import Loader
from framesem.models.fingerprints import checker_fingerprint

SOURCE = "The man sold a car. He ran home.\n\nCats chose cake. We gave it up."
NLI = {0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A cross-encoder, whose encoder serves as the embedder too."""
    tiny.save_classifier(folder := tmp_path_factory.mktemp("plain"), id2label=NLI)
    return str(folder)


@pytest.fixture(scope="module")
def framed(tmp_path_factory):
    tiny.fmsr(takes_pairs=True, id2label=NLI).save_pretrained(folder := tmp_path_factory.mktemp("framed"))
    tiny.processor().save_pretrained(folder)
    return str(folder)


@pytest.fixture
def run(framesem, plain, monkeypatch):
    """The command, with a judge that knows only quotations: "not" contradicts, and anything else is neutral."""

    def read(_, questions):
        run.asked += [claim for _, claim in questions]
        return {(p, claim): Reading(0.9 * (claim in p), 0.9 if "not" in claim else 0.1) for p, claim in questions}

    def run(*arguments):
        return framesem("check", "--model", plain, "--embedding-model", plain, *arguments)

    run.asked = []
    monkeypatch.setattr(Judge, "read", read)
    return run


def write(name, *rows):
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def records(printed):
    return [json.loads(line) for line in printed.splitlines()]


def test_a_plain_models_labels_are_known_by_name(plain):
    inputs = tiny.tokenizer()("Cats chose cake.", "A dog ran.", return_tensors="pt")
    with torch.no_grad():
        against, _, entailed = (
            AutoModelForSequenceClassification.from_pretrained(plain)(**inputs).logits[0].softmax(0).tolist()
        )
    verdict = load_checker(plain, embedding_model=plain)({"source": "Cats chose cake.", "claim": "A dog ran."})
    assert verdict["score"] == pytest.approx(2 / 3 * entailed + 1 / 3 * (1 - against), abs=1e-5)
    assert verdict["evidence"] == [[0, 16]]


def test_a_plain_model_takes_the_fast_path(plain, tmp_path):
    exact, fast = (load_checker(plain, embedding_model=plain, fast=fast) for fast in (False, True))
    rows = [{"source": SOURCE, "claim": claim} for claim in ("A dog ran.", "The man gave up a car.")]
    for wanted, found in zip(exact(rows), fast(rows), strict=True):
        assert 0 < abs(wanted["score"] - found["score"]) < 0.05
    assert checker_fingerprint(fast) != checker_fingerprint(exact)
    assert fast.embedder.encode(SOURCE).tolist() != exact.embedder.encode(SOURCE).tolist()
    with pytest.raises(InputError, match="cannot be saved"):
        fast.save_pretrained(tmp_path)


def test_a_model_that_is_not_for_nli_is_refused(matcher, plain):
    with pytest.raises(InputError, match=r"needs an NLI model.*duplicate"):
        load_checker(matcher, embedding_model=plain)


def test_premises_of_parsed_sentences_score_as_their_text_does(framed, plain):
    judge = load_checker(framed, embedding_model=plain).judge
    question = ("The man sold a car.", "Cats chose cake."), "The dog ran home."
    ranked = judge.matcher({"text": " ".join(question[0]), "text_pair": question[1]}, top_k=None)
    expected = next(row["score"] for row in ranked if row["label"] == "ENTAILMENT")
    assert judge.read([question])[question].entailment == pytest.approx(expected, abs=1e-5)


def test_a_source_is_indexed_once_and_only_what_is_used_is_parsed_once(framed, plain, monkeypatch):
    checker, parsed, embedded = load_checker(framed, embedding_model=plain), [], []
    parser = checker.judge.matcher.processor.parser
    parse, encode = parser.parse, checker.embedder.encode
    monkeypatch.setattr(parser, "parse", lambda texts, **options: parsed.extend(texts) or parse(texts, **options))
    monkeypatch.setattr(checker.embedder, "encode", lambda t, **options: embedded.extend(t) or encode(t, **options))
    source = " ".join(f"The dog ran {number}." for number in range(40))
    for claim in ("A dog ran 7.", "We ran 7.", "A cat ran 7."):
        checker({"source": source, "claim": claim})
    assert len(embedded) == 40 + 3 and len(parsed) == len(set(parsed)) <= 3 * 5


@pytest.mark.parametrize("model", ["plain", "framed"])
def test_a_batch_a_stream_and_a_list_of_passages_answer_as_one_call_does(model, plain, request):
    checker = load_checker(request.getfixturevalue(model), embedding_model=plain, batch_size=2)
    rows = [{"source": source, "claim": "A man ran. They sold cake."} for source in (SOURCE, "", "A cat \ud800.")]
    alone = [checker(row) for row in rows]
    assert (alone[1]["label"], alone[1]["score"], alone[1]["evidence"]) == ("not_found", 0, [])
    for together in (checker(rows), list(checker(row for row in rows))):
        assert [one["score"] for one in together] == pytest.approx([one["score"] for one in alone], abs=1e-5)
    for passages in (SOURCE.split("\n\n"), np.array(SOURCE.split("\n\n"))):
        assert checker(rows[0] | {"source": passages}) == alone[0] == json.loads(json.dumps(alone[0]))
    assert checker(rows[0], threshold=0)["label"] == "supported" != checker(rows[0], threshold=1)["label"]
    assert checker({"source": SOURCE, "claim": "abc " * 60})["truncated"] and "truncated" not in alone[0]
    assert pickle.loads(pickle.dumps(alone[0])).to_html() == alone[0].to_html()


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ("A claim.", "is a str"),
        ({"context": "a", "claim": "b"}, "has the keys"),
        ({"source": None, "claim": "b"}, "The source: A text must be a string"),
        ({"source": ["a", {"text": "b"}], "claim": "b"}, "Passage 2 of the source: A text must be a string, not dict"),
        ({"source": "a", "claim": " - "}, "The claim has no words"),
        ({"source": "a" * 1_000_001, "claim": "b"}, "the limit is 1,000,000"),
    ],
)
def test_bad_input_is_explained(inputs, message, plain):
    with pytest.raises(InputError, match=message):
        load_checker(plain, embedding_model=plain)(inputs)


def test_a_wrong_number_is_caught_though_the_model_misses_it(run, monkeypatch):
    monkeypatch.setattr(Judge, "read", lambda _, questions: dict.fromkeys(questions, Reading(1.0, 0.0)))
    claims = ("--claim", "A car cost 57.", "--claim", "A car cost 75.")
    wrong, right = records(run("--source", "The car cost 75.", *claims, "--json"))
    assert (wrong["label"], wrong["score"], right["label"]) == ("contradicted", pytest.approx(0.1), "supported")


def test_the_source_is_a_text_or_a_file(run):
    Path("source.txt").write_text(SOURCE)
    printed = run("--source", "source.txt", "--claim", "He ran home.")
    assert printed == "supported 0.810\n  Claim:    He ran home.\n  Evidence: The man sold a car. He ran home.\n"
    assert run("--source", SOURCE, "--claim", "He ran home.") == printed
    Path("claims.txt").write_text("Cats chose cake.\nDogs fly.\n")
    found = records(run("--source", "source.txt", "--file", "claims.txt", "--json"))
    assert [row["label"] for row in found] == ["supported", "not_found"] and found[0]["evidence"] == [[34, 50]]
    with pytest.raises(SystemExit, match=r"Cannot read sorce\.txt"):
        run("--source", "sorce.txt", "--claim", "He ran home.")
    with pytest.raises(SystemExit, match="Give --source"):
        run("--claim", "He ran home.")


@pytest.mark.parametrize(
    ("source", "claim"), [("context", "answer"), ("Document", "Summary"), ("contexts", "response")]
)
def test_the_usual_columns(source, claim, run):
    write("rows.jsonl", {"question": "Who?", claim: "Cats chose cake.", source: SOURCE.split("\n\n"), "score": 0.3})
    (row,) = records(run("--file", "rows.jsonl", "--json"))
    assert (row["label"], row["evidence"], row["input_score"]) == ("supported", [[34, 50]], 0.3)


def test_columns_that_are_unclear_are_asked_for(run):
    write("rows.jsonl", {"source": "wiki.txt", "context": SOURCE, "said": "Cats chose cake."})
    with pytest.raises(SystemExit, match="could be any of 'source', 'context'"):
        run("--file", "rows.jsonl")
    with pytest.raises(SystemExit, match="Choose with --claim-column"):
        run("--file", "rows.jsonl", "--source-column", "context")
    assert run("--file", "rows.jsonl", "--source-column", "context", "--claim-column", "said").startswith("supported")


@pytest.mark.parametrize(
    ("labels", "table"),
    [
        (["supported", "Entailment", "not found", "contradicted"], "contradicted 0 0 1 0.000"),
        ([1, True, 0, "no"], "unsupported 0 2 0.667 1.000"),
    ],
)
def test_metrics_in_three_classes_or_two(labels, table, run):
    claims = ["Cats chose cake.", "Cake was chosen.", "Dogs fly.", "Cats swim."]
    write("rows.jsonl", *({"source": SOURCE, "claim": c, "label": y} for c, y in zip(claims, labels, strict=True)))
    summary = " ".join(run("--file", "rows.jsonl", "--output", "out.csv").split())
    assert "Claims: 4; supported: 1; contradicted: 0; not_found: 3" in summary
    assert table in summary and "0.5 1 1.000 0.500 0.667" in summary
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert json.loads(next(csv.DictReader(file))["evidence"]) == [[34, 50]]
    assert " ".join(run("--file", "out.csv", "--output", "again.csv").split()) == summary


def test_a_bad_row_stops_the_run_or_counts_against_fail_under(run):
    write("rows.jsonl", {"source": SOURCE, "claim": "Cats chose cake."}, {"source": SOURCE, "claim": ""})
    with pytest.raises(SystemExit, match=r"rows\.jsonl, row 2: The claim has no words"):
        run("--file", "rows.jsonl")
    assert not run.asked
    good, bad = records(run("--file", "rows.jsonl", "--keep-going", "--json", "--fail-under", "0.5"))
    assert good["label"] == "supported" and "no words" in bad["error"]
    with pytest.raises(SystemExit, match=r"supported claims is 0\.5, and --fail-under is 0\.6"):
        run("--file", "rows.jsonl", "--keep-going", "--fail-under", "0.6", "--output", "out.jsonl")
    assert len(records(Path("out.jsonl").read_text())) == 2


def test_a_killed_run_resumes(run, monkeypatch):
    write("rows.jsonl", *({"source": SOURCE, "claim": claim} for claim in ("Cats chose cake.", "Dogs fly.")))
    monkeypatch.setattr("framesem.cli.jobs.CheckCommand.rows_at_once", 1)
    read = Judge.read

    def killed(judge, questions):
        if run.asked:
            raise KeyboardInterrupt
        return read(judge, questions)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Judge, "read", killed)
        run("--file", "rows.jsonl", "--output", "out.jsonl")
    run.asked.clear()
    run("--file", "rows.jsonl", "--output", "out.jsonl")
    assert set(run.asked) == {"Dogs fly."}
    assert [row["label"] for row in records(Path("out.jsonl").read_text())] == ["supported", "not_found"]


def test_the_demo_has_a_tab(framed, plain):
    models = [CheckJob(framed, Loader(embedding_model=plain))]
    (tab,) = (event for event in build_page(models).fns.values() if event.api_name == "check")
    page = tab.fn("They chose <img src=x>.", "We ran.")
    assert "probability of support" in page and "&lt;" in page and "<img" not in page
    assert "The claim is empty." in tab.fn(SOURCE, " ")


@pytest.mark.slow
def test_the_default_model_finds_a_wrong_number_deep_in_a_source():
    filler = "".join(f"Shop {number} was repainted. " for number in range(40))
    source = f"{filler}The  firm bought\nthe mill for 7 million pounds. {filler}"
    assert check(source, "The firm purchased the mill.")["label"] == "supported"
    assert check(source, "Penguins eat krill.")["label"] == "not_found"
    claim = "Shop 3 was repainted. The firm bought the mill for **5** million pounds."
    verdict = check(source, claim)
    assert [sentence["label"] for sentence in verdict["sentences"]] == ["supported", "contradicted"]
    ((start, end),), (difference,) = verdict["evidence"], verdict["differences"]
    assert source[start:end] == "The  firm bought\nthe mill for 7 million pounds." and difference["kind"] == "number"
    assert (difference["source"][0]["start"], difference["claim"][0]["start"]) == (
        source.index("7 mil"),
        claim.index("5"),
    )


@pytest.mark.slow
def test_the_default_model_names_a_wrong_doer_and_a_dropped_not_and_joins_two_passages():
    source = [
        "In March the bakery bought a flour mill. Its Carlisle site makes all the gluten-free bread.",
        "The board will not pay a dividend this year.",
        "Helen has run the finance team for years. The Carlisle site will close in August.",
    ]
    for claim, kind in (
        ("A flour mill bought the bakery.", "swapped_roles"),
        ("The board will pay a dividend.", "negation"),
    ):
        verdict = check(source, claim)
        assert (verdict["label"], verdict["differences"][0]["kind"]) == ("contradicted", kind)
    verdict = check(source, "The site that makes the gluten-free bread will shut in August.")
    assert verdict["label"] == "supported"
    assert [verdict.source[start:end] for start, end in verdict["evidence"]] == [
        "Its Carlisle site makes all the gluten-free bread.",
        "The Carlisle site will close in August.",
    ]
