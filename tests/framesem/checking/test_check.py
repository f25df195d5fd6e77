"""The check from Python and from the command line, on tiny models."""

import csv
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification, pipeline

import tiny
from framesem import CheckPipeline, InputError, load_checker
from framesem.checking.labels import LABELS
from framesem.checking.loading import load_matcher
from framesem.checking.retrieval import SourceIndex
from framesem.checking.scorers import ClaimScore, Matcher, NLIScorer
from framesem.checking.sources import read_source
from framesem.demo.page import build_page
from framesem.duplicates.embedding import load_embedder
from framesem.jobs import CheckJob
from framesem.jobs.loader import Loader
from framesem.models.fingerprints import checker_fingerprint
from framesem.runtime import Runtime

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


@pytest.fixture(scope="module")
def checker(plain):
    """A checker with random weights, which reads 24 tokens of a source."""
    torch.manual_seed(0)
    settings = {"id2label": dict(enumerate(LABELS)), "premise_tokens": 24}
    config = tiny.encoder_config(
        "deberta-v2", position_biased_input=False, relative_attention=True, pos_att_type=["c2p"], **settings
    )
    model = AutoModelForTokenClassification.from_config(config).eval()
    return CheckPipeline(Matcher(model, tiny.tokenizer("deberta-v2")), load_embedder(plain))


@pytest.fixture
def run(framesem, plain, monkeypatch):
    """The command, with a model that knows only quotations. "not" contradicts, and "Hello!" claims nothing."""

    def score(_, queries):
        run.asked += [query.claim.sentence.text for query in queries]
        return [quoted(query.premise, query.claim.sentence.text) for query in queries]

    def quoted(premise, claim):
        support = 0.9 * any(claim == sentence.text for sentence in premise)
        return ClaimScore(premise, support, is_denied="not" in claim, is_claim=claim != "Hello!")

    def run(*arguments):
        return framesem("check", "--model", plain, "--embedding-model", plain, *arguments)

    run.asked = []
    monkeypatch.setattr(NLIScorer, "score", score)
    return run


def write(name, *rows):
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def records(printed):
    return [json.loads(line) for line in printed.splitlines()]


def test_a_plain_models_labels_are_known_by_name(plain):
    inputs = tiny.tokenizer()("Cats chose cake.", "A dog ran.", return_tensors="pt")
    with torch.no_grad():
        entailed = AutoModelForSequenceClassification.from_pretrained(plain)(**inputs).logits[0].softmax(0)[2].item()
    row = {"source": "Cats chose cake.", "claim": "A dog ran."}
    verdict = load_checker(plain, embedding_model=plain)(row)
    assert verdict["score"] == pytest.approx(entailed, abs=1e-5)
    assert CheckPipeline(pipeline("text-classification", plain), load_embedder(plain))(row) == verdict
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


def test_the_checker_reads_a_claim_after_its_question_and_its_score_is_calibrated(checker, monkeypatch):
    pairs = ["Cats chose cake. [SEP] Cats [CLS] A dog ran.", "Cats chose cake. [SEP] Cats [CLS] We ran."]
    with torch.no_grad():
        logits = checker.model(**checker.tokenizer(pairs, padding=True, return_tensors="pt")).logits
    errors = logits[:, 0, :3].softmax(-1)[:, 1:].sum(-1)
    row = {"source": "Cats chose cake.", "claim": "A dog ran. We ran.", "question": "Cats"}
    assert [one["score"] for one in checker(row)["sentences"]] == pytest.approx((1 - errors).tolist(), abs=1e-5)
    monkeypatch.setattr(checker.model.config, "calibration", {"slope": 2, "intercept": 1, "length": 3}, raising=False)
    odds = np.e * ((1 - errors) / errors) ** 2 * len(pairs) ** 3
    assert [one["score"] for one in checker(row)["sentences"]] == pytest.approx((odds / (1 + odds)).tolist(), abs=1e-5)


def test_repeating_a_sentence_earns_no_allowance_and_a_sources_index_can_be_pickled(checker, monkeypatch):
    monkeypatch.setattr(checker.model.config, "calibration", {"length": 1}, raising=False)
    once, often = (checker({"source": SOURCE, "claim": "A dog ran. " + "We ran. " * count}) for count in (1, 9))
    assert once["score"] == pytest.approx(often["score"])
    index = SourceIndex(read_source(SOURCE))
    assert pickle.loads(pickle.dumps(index)).evidence("He ran.") == index.evidence("He ran.")


def test_a_saved_checker_loads_again_and_takes_the_fast_path(checker, plain, tmp_path):
    checker.save_pretrained(tmp_path)
    again = CheckPipeline(load_matcher(tmp_path, Runtime()), checker.embedder)
    row = {"source": SOURCE, "claim": "A man ran. They sold cake."}
    assert again(row) == checker(row)
    fast = CheckPipeline(load_matcher(tmp_path, Runtime(fast=True)), checker.embedder)
    assert 0 < abs(fast(row)["score"] - checker(row)["score"]) < 0.05


def test_only_a_long_source_is_embedded_and_only_once(checker, monkeypatch):
    embedded, encode = [], checker.embedder.encode
    monkeypatch.setattr(checker.embedder, "encode", lambda t, **options: embedded.extend(t) or encode(t, **options))
    checker({"source": "The cat ran home.", "claim": "A cat ran."})
    assert not embedded
    source = " ".join(f"The dog ran {number}." for number in range(300))
    for claim in ("A dog ran 7.", "We ran 7.", "A cat ran 7."):
        checker({"source": source, "claim": claim})
    # This model contradicts each claim, whose evidence is then sought again without its number.
    assert len(embedded) == len(set(embedded)) == 300 + 2 * 3


@pytest.mark.parametrize("model", ["plain", "framed", "checker"])
def test_a_batch_a_stream_and_a_list_of_passages_answer_as_one_call_does(model, plain, request):
    checker = request.getfixturevalue(model)
    checker = load_checker(checker, embedding_model=plain, batch_size=2) if isinstance(checker, str) else checker
    rows = [{"source": source, "claim": "A man ran. They sold cake."} for source in (SOURCE, "", "A cat \ud800.")]
    alone = [checker(row) for row in rows]
    assert (alone[1]["label"], alone[1]["score"], alone[1]["evidence"]) == ("not_found", 0, [])
    for together in (checker(rows), list(checker(row for row in rows))):
        assert [one["score"] for one in together] == pytest.approx([one["score"] for one in alone], abs=1e-5)
    for passages in (SOURCE.split("\n\n"), np.array(SOURCE.split("\n\n"))):
        verdict = checker(rows[0] | {"source": passages})
        assert verdict.source == SOURCE and verdict == json.loads(json.dumps(verdict))
    assert checker(rows[0], threshold=0)["label"] == "supported" != checker(rows[0], threshold=1)["label"]
    with pytest.raises(TypeError, match="treshold"):
        checker(rows[0], treshold=None)
    assert checker({"source": SOURCE, "claim": "1.1.1.1 " * 60})["truncated"] and "truncated" not in alone[0]
    assert pickle.loads(pickle.dumps(alone[0])).to_html() == alone[0].to_html()


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ("A claim.", "is a str"),
        ({"context": "a", "claim": "b"}, "has the keys"),
        ({"source": None, "claim": "b"}, "The source: A text must be a string"),
        ({"source": ["a", 2], "claim": "b"}, "Passage 2 of the source: A text must be a string"),
        ({"source": "a", "claim": "b", "question": ["c"]}, "The question: A text must be a string"),
        ({"source": "a", "claim": " - "}, "The claim has no words"),
        ({"source": "a" * 1_000_001, "claim": "b"}, "the limit is 1,000,000"),
    ],
)
def test_bad_input_is_explained(inputs, message, plain):
    with pytest.raises(InputError, match=message):
        load_checker(plain, embedding_model=plain)(inputs)


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("The car cost 75.", "The car cost 57.", "The car cost 75."),
        ("It was -5 degrees.", "It was 5 degrees.", "It was minus 5 degrees."),
        ("It cost $640M.", "It cost €640M.", "It cost $640,000,000."),
        (
            "It cost £7.5 million, with 1,200 ovens.",
            "It cost £5.7 million, with 1200 ovens.",
            "It cost nearly £8 million.",
        ),
    ],
)
def test_a_wrong_number_is_caught_though_the_model_misses_it(source, wrong, right, run, monkeypatch):
    monkeypatch.setattr(NLIScorer, "score", lambda _, queries: [ClaimScore(one.premise, 1.0) for one in queries])
    found = records(run("--source", source, "--claim", wrong, "--claim", right, "--json"))
    assert [(one["label"], one["score"]) for one in found] == [("contradicted", 0), ("supported", 1)]


def test_what_claims_nothing_neither_passes_nor_fails(run):
    write("rows.jsonl", *({"source": SOURCE, "claim": claim} for claim in ("Hello!", "Hello! Cats chose cake.")))
    nothing, mixed = records(run("--file", "rows.jsonl", "--json", "--fail-under", "1"))
    assert (nothing["label"], nothing["evidence"], mixed["label"], mixed["score"]) == ("no_claim", [], "supported", 0.9)
    assert run("--source", SOURCE, "--claim", "Hello!", "--fail-under", "1") == "no claim\n  Claim:    Hello!\n"
    with pytest.raises(SystemExit, match=r"supported claims is 0,"):
        run("--source", SOURCE, "--claim", "Hello!", "--claim", "Dogs fly.", "--fail-under", "0.5")


@pytest.mark.parametrize(
    "cell", [["Dogs ran.", "Cats chose cake."], [{"page_content": "Dogs ran."}, {"text": "Cats chose cake."}]]
)
@pytest.mark.parametrize("as_cell", [list, json.dumps, repr])
def test_a_citation_is_checked_against_its_passage(cell, as_cell, run):
    claims = ("Cats chose cake [2].", "Cats chose cake [1].", "Dogs fly [2].")
    write("rows.jsonl", *({"contexts": as_cell(cell), "answer": claim} for claim in claims))
    found = records(run("--file", "rows.jsonl", "--json"))
    assert [one["label"] for one in found] == ["supported", "supported", "not_found"]
    assert [one.get("wrong_citations") for one in found] == [None, [1], None]
    assert ": wrong citation [1]\n  Claim:    Cats chose cake [1].\n  Evidence: Cats chose cake." in run(
        "--file", "rows.jsonl"
    )


def test_the_question_finds_the_evidence_of_a_short_answer(run):
    write("rows.jsonl", {"source": SOURCE, "claim": "Yes.", "Question": "Did cats choose cake?", "asked": "A car?"})
    for flags, evidence in (
        ((), [34, 50]),
        (("--question-column", "asked"), [0, 19]),
        (("--question", "Car?"), [0, 19]),
    ):
        assert records(run("--file", "rows.jsonl", "--json", *flags))[0]["evidence"] == [evidence]


def test_the_source_is_a_text_or_a_file(run):
    Path("source.txt").write_text(SOURCE)
    printed = run("--source", "source.txt", "--claim", "He ran home.")
    assert (
        printed == "supported (support 0.900)\n  Claim:    He ran home.\n  Evidence: The man sold a car. He ran home.\n"
    )
    assert run("--source", SOURCE, "--claim", "He ran home.") == printed
    Path("claims.txt").write_text("Cats chose cake.\nDogs fly.\n")
    found = records(run("--source", "source.txt", "--file", "claims.txt", "--json"))
    assert [row["label"] for row in found] == ["supported", "not_found"] and found[0]["evidence"] == [[34, 50]]
    with pytest.raises(SystemExit, match=r"There is no file sorce\.txt"):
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
    score = NLIScorer.score

    def killed(scorer, queries):
        if run.asked:
            raise KeyboardInterrupt
        return score(scorer, queries)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(NLIScorer, "score", killed)
        run("--file", "rows.jsonl", "--output", "out.jsonl")
    run.asked.clear()
    run("--file", "rows.jsonl", "--output", "out.jsonl")
    assert set(run.asked) == {"Dogs fly."}
    assert [row["label"] for row in records(Path("out.jsonl").read_text())] == ["supported", "not_found"]


def test_the_demo_has_a_tab(framed, plain):
    models = [CheckJob(framed, Loader(embedding_model=plain))]
    (tab,) = (event for event in build_page(models).fns.values() if event.api_name == "check")
    page = tab.fn("They chose <img src=x>.", "We ran.", "")
    assert "probability of support" in page and "&lt;" in page and "<img" not in page
    assert "The claim is empty." in tab.fn(SOURCE, " ", "")
