"""Every figure of docs/check.md: the check beside an earlier release and beside untrained NLI models.

git worktree add ../release COMMIT
python -m benchmarks.checking.compare DATA_FOLDER --release ../release --half report --fast
OMP_NUM_THREADS=1 python -m benchmarks.checking.compare DATA_FOLDER --release ../release --time
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.checking.answer_sets import Row, bump, grounding, labelled_answers, labelled_claims, ragtruth, snli
from benchmarks.measuring import print_table
from benchmarks.runs import inputs_key, remembered

_MODELS = ("checker", "cross-encoder/nli-deberta-v3-base", "fmsr-nli", "cross-encoder/nli-deberta-v3-xsmall")
_TIMED_ANSWERS, _LONG_SOURCE_WORDS, _RESAMPLES = 10, 10_000, 1000
# For each kind of error in the model-labelled claims, the differences that name it rightly.
_NAMES = {
    "name": {"name"},
    "negation": {"negation"},
    "number": {"number"},
    "wrong_direction": {"swapped_roles", "opposite"},
    "wrong_doer": {"swapped_roles", "name"},
}


class System(NamedTuple):
    """A checkout of framesem, and the model to load there. With no model, it is that checkout's default."""

    checkout: Path
    model: tuple[str, ...] = ()

    def run(self, rows: Sequence[Row], *, fast: bool, one_by_one: bool = False) -> dict[str, Any]:
        inputs = [{name: row.get(name) for name in ("source", "claim", "question")} for row in rows]
        job = {"model": self.model, "options": {"fast": fast}, "rows": inputs, "one_by_one": one_by_one}
        path = os.pathsep.join([str(self.checkout), os.environ.get("PYTHONPATH", "")])
        command = [sys.executable, str(Path(__file__).with_name("run_check.py"))]
        printed = subprocess.check_output(
            command, input=json.dumps(job).encode(), env=os.environ | {"PYTHONPATH": path}
        )
        return json.loads(printed)


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("data", type=Path, help="the folder that benchmarks/README.md describes")
    flags.add_argument("--release", type=Path, help="a checkout of the release to compare with")
    flags.add_argument("--models", nargs="*", default=_MODELS, metavar="MODEL")
    flags.add_argument("--half", choices=["dev", "report"], default="dev")
    flags.add_argument("--sets", nargs="+", help="only the sets of these names")
    flags.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth row of mtrag and summedits")
    flags.add_argument("--fast", action="store_true")
    flags.add_argument("--time", action="store_true", help="measure the time with --fast, and not the accuracy")
    flags.add_argument("--keep", type=Path, metavar="FOLDER", help="resume from here; use a new one for a new model")
    arguments = flags.parse_args()
    systems = {f"`{model}`": System(Path(__file__).parents[2], (model,)) for model in arguments.models}
    systems |= {"The release": System(arguments.release.resolve())} if arguments.release else {}
    if arguments.time:
        print_table(["CPU seconds an answer", *systems], _times(arguments.data, systems), digits=2)
        return
    sets = {
        name: rows
        for name, rows in _sets(arguments.data, arguments.half, arguments.every)
        if name in (arguments.sets or [name])
    }
    verdicts = [_verdicts(system, sets, arguments) for system in systems.values()]
    table = []
    for name, rows in sets.items():
        judged = ([row | {"verdict": one} for row, one in zip(rows, own[name], strict=True)] for own in verdicts)
        figures = [dict(_figures(name, own)) for own in judged]
        table += [[f"{name} ({len(rows):,})", figure, *(one[figure] for one in figures)] for figure in figures[0]]
    print_table(["Set", "Percent", *systems], table)


def _sets(data: Path, half: str, every: int) -> Iterator[tuple[str, list[Row]]]:
    yield "ragtruth", ragtruth(data, half)
    # These two have no dev half: nothing is chosen on them.
    yield from ((name, grounding(data, name)[::every]) for name in ("mtrag", "summedits") if half == "report")
    yield "bump", bump(data, half)
    yield "snli", snli(data, half)
    yield "answers", labelled_answers(half)
    yield "claims", labelled_claims(half)
    yield "buried_claims", _buried(labelled_claims(half), bump(data, half), _LONG_SOURCE_WORDS)


def _buried(claims: list[Row], articles: list[Row], words: int) -> list[Row]:
    """Give all the claims one source: their own, which are on like topics, spread among news articles."""
    own, news = (list(dict.fromkeys(row["source"] for row in rows)) for rows in (claims, articles))
    while sum(len(text.split()) for text in own + news) > words and news:
        news.pop()
    source = "\n\n".join(filter(None, chain.from_iterable(zip_longest(own, news))))
    return [claim | {"source": source} for claim in claims]


def _verdicts(system: System, sets: dict[str, list[Row]], arguments: argparse.Namespace) -> dict[str, list[Row]]:
    """Return each set's verdicts. With --keep, a set that this model or release has checked is not checked again."""
    with tempfile.TemporaryDirectory() as temporary:
        key = inputs_key(*system.model or ["release"], arguments.fast)
        files = {
            name: Path(arguments.keep or temporary, key, f"{inputs_key(rows)}.json") for name, rows in sets.items()
        }
        missing = {name: rows for name, rows in sets.items() if not files[name].exists()}
        found = iter(system.run(list(chain(*missing.values())), fast=arguments.fast)["verdicts"] if missing else ())
        return {name: remembered(files[name], list, islice(found, len(sets[name]))) for name in sets}


def _figures(name: str, rows: list[Row]) -> Iterator[tuple[str, float | str]]:
    faithful, scores = np.array([row["faithful"] for row in rows]), np.array([row["verdict"]["score"] for row in rows])
    is_right = faithful == np.array([row["verdict"]["label"] in ("supported", "no_claim") for row in rows])
    if name.endswith("claims"):
        yield "Rightly supported or not", 100 * is_right.mean()
        yield "The evidence holds what decides", 100 * fmean(_holds_deciding(row) for row in rows if row["deciding"])
    if name == "claims":
        yield "The right label of three", 100 * fmean(row["label"] == row["verdict"]["label"] for row in rows)
        yield "A difference names the error", 100 * fmean(_names_error(row) for row in rows if row["kind"] in _NAMES)
    if name.endswith("claims"):
        return
    yield "ROC AUC", 100 * roc_auc_score(faithful, scores)
    low, high = np.percentile([_balanced(faithful[some], is_right[some]) for some in _resamples(rows)], [2.5, 97.5])
    yield "Balanced accuracy (95% interval)", f"{_balanced(faithful, is_right):.1f} ({low:.0f} to {high:.0f})"
    yield "Faithful ones that pass", 100 * is_right[faithful].mean()
    yield "Errors that are caught", 100 * is_right[~faithful].mean()
    if name == "snli":
        yield "Guesses that are caught", 100 * is_right[[row["is_guess"] for row in rows]].mean()
    if name == "ragtruth":
        words = np.array([len(row["claim"].split()) for row in rows])
        is_long = words > np.median(words[faithful])
        yield "Faithful ones that pass, shorter half", 100 * is_right[faithful & ~is_long].mean()
        yield "Faithful ones that pass, longer half", 100 * is_right[faithful & is_long].mean()


def _balanced(faithful: np.ndarray, is_right: np.ndarray) -> float:
    return 50 * (is_right[faithful].mean() + is_right[~faithful].mean())


def _resamples(rows: list[Row]) -> Iterator[np.ndarray]:
    """Yield bootstrap samples of the rows. Rows of one source are drawn together."""
    sources = np.array([hash(str(row["source"])) for row in rows])
    groups = [np.flatnonzero(sources == source) for source in dict.fromkeys(sources)]
    for draw in np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups))):
        yield np.concatenate([groups[index] for index in draw])


def _holds_deciding(row: Row) -> bool:
    evidence = " ".join(row["source"][start:end] for start, end in row["verdict"]["evidence"])
    return all(sentence in evidence for sentence in row["deciding"])


def _names_error(row: Row) -> bool:
    return any(found["kind"] in _NAMES[row["kind"]] for found in row["verdict"]["differences"])


def _times(data: Path, systems: dict[str, System]) -> Iterator[list[Any]]:
    """Time real answers of about 100 words, each on a new source of about 500."""
    answers = {
        row["source"]: row
        for row in grounding(data, "ragtruth-dev") + grounding(data, "mtrag")
        if 425 <= len(row["source"].split()) <= 575 and 80 <= len(row["claim"].split()) <= 120
    }
    rows = list(answers.values())[:_TIMED_ANSWERS]
    seconds = (system.run(rows, fast=True, one_by_one=True)["seconds"] for system in systems.values())
    yield ["100 words, on a source of 500", *(total / len(rows) for total in seconds)]


if __name__ == "__main__":
    main()
