"""Say how two sentences are related."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from frame_parsing.text.limits import check_text
from framesem.cli.common import fingerprint, load, marks, print_lines
from framesem.cli.flags import add_input, add_output, add_threshold
from framesem.cli.job import Job, Result
from framesem.matching.decisions import Decision
from framesem.matching.drawing import draw_match, words_of
from framesem.matching.scorecard import Scorecard
from framesem.models.table import MATCHING
from framesem.tables.examples import Columns, Example, example_rows
from modeling_frames.errors import InputError
from modeling_frames.writing import write_text

_ROWS_AT_ONCE = 1024


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("texts", nargs="*", metavar="TEXT", help="two texts, or one for a model of single texts")
    add_input(command, "a table of pairs: CSV, TSV, JSON, JSON Lines, Parquet or xlsx")
    command.add_argument("--text-pair-column", metavar="NAME")
    command.add_argument("--label-column", metavar="NAME")
    command.add_argument("--ignore-labels", action="store_true", help="read no labels, and print no metrics")
    command.add_argument(
        "--explain", action="store_true", help="show the aligned frames, their roles and their weights"
    )
    command.add_argument(
        "--picture", metavar="FILE.svg", help="draw that explanation, for two texts on the command line"
    )
    add_threshold(command, None)
    add_output(command)


def run(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.file) or len(arguments.texts) > 2:
        raise InputError("Give either two texts, each in quotes, or --file.")
    if arguments.picture and arguments.file:
        raise InputError("--picture draws one pair. Give its two texts, and no --file.")
    columns = Columns(arguments.text_column, arguments.text_pair_column, arguments.label_column)
    read = partial(example_rows, arguments.file, pairs=None, columns=columns, encoding=arguments.encoding)
    job = Job(arguments, read if arguments.file else partial(_typed_row, *arguments.texts), MATCHING.columns)
    pipeline = load(MATCHING, arguments.model, arguments.device, arguments.fast)
    explain = bool(arguments.explain or arguments.picture)
    decision = Decision.of(pipeline.model.config, arguments.positive_label, arguments.threshold)
    scorecard = Scorecard(
        decision, has_labels=False if arguments.ignore_labels else bool(arguments.label_column) or None
    )

    def check(row: Example) -> None:
        _check_texts(row, pipeline.model.config.takes_pairs)
        scorecard.truth(row)

    def ask(rows: list[list[str]]) -> Iterator[Result]:
        pairs = [dict(zip(("text", "text_pair"), texts, strict=False)) for texts in rows]
        return map(decision.result, pipeline(pairs, top_k=None, explain=explain))

    def show(_: Example, result: Result) -> None:
        print_lines(_for_people(result, every_label=not arguments.file))

    made_by = partial(fingerprint, pipeline, decision, explain)
    for row, result in job.run(ask, at_once=_ROWS_AT_ONCE, check=check, fingerprint=made_by, show=show):
        scorecard.add(row, result)
        if arguments.picture:
            write_text(Path(arguments.picture), draw_match(result))
    job.report(scorecard.lines())


def _typed_row(text: str, text_pair: str | None = None) -> list[Example]:
    return [Example(text, text_pair, None, {}, "The command line")]


def _check_texts(row: Example, takes_pairs: bool | None) -> None:
    for text in row.texts:
        check_text(text, row.where)
    if takes_pairs is not None and takes_pairs != (row.text_pair is not None):
        cause = "compares two texts, and there is only one" if takes_pairs else "reads one text, and there are two"
        raise InputError(f"{row.where}: This model {cause}.")


def _for_people(result: Result, *, every_label: bool) -> Iterator[str]:
    others = [f"{label} {score:.3f}" for label, score in result["scores"].items() if label != result["label"]]
    rest = f"  ({', '.join(others)})" if every_label and others else ""
    yield f"{result['label']} {result['score']:.3f}{rest}{marks(result)}"
    explanation = result.get("explanation", {})
    for found in explanation.get("differences", ()):
        yield f"  {found['kind'].replace('_', ' ')}: {words_of(found, 'first')}  |  {words_of(found, 'second')}"
    for row in explanation.get("frames", ()):
        yield "  " + _side_by_side(row, "{frame} [{target}] {weight:+z.3f}")
        yield from (f"    {role['fillers']:8} " + _side_by_side(role, "{role}: {text}") for role in row["roles"])


def _side_by_side(row: dict[str, Any], layout: str) -> str:
    return "  |  ".join(layout.format(**row[side]) if row[side] else "-" for side in ("first", "second"))
