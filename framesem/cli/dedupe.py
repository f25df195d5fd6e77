"""Group the texts of a list that mean the same, or look each up in another."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from frame_parsing.text.limits import check_text
from framesem.cli.common import fingerprint, load, marks, print_lines
from framesem.cli.flags import TEXTS_HELP, add_embedding_model, add_input, add_output, add_threshold, count, share
from framesem.cli.job import Job, Result, Show
from framesem.duplicates.embedding import MIN_SIMILARITY, NEIGHBOURS, load_embedder
from framesem.duplicates.entries import Row, ids_in
from framesem.duplicates.finder import THRESHOLD, find_duplicates, is_kept, result_names
from framesem.duplicates.index import is_index
from framesem.duplicates.scorer import DuplicateScorer
from framesem.models.table import MATCHING
from framesem.runtime import Runtime
from framesem.tables.bad_rows import stopping_at_bad
from framesem.tables.examples import Example, text_rows
from modeling_frames.errors import InputError, located


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help=TEXTS_HELP)
    others = command.add_mutually_exclusive_group()
    others.add_argument("--against", metavar="FILE", help="a list, such as an FAQ, or an index, to look each row up in")
    others.add_argument("--index", metavar="FILE", help="group the rows with those of earlier runs, and save them here")
    command.add_argument("--index-only", action="store_true", help="save the rows in --index without judging them")
    add_input(command, None)
    command.add_argument("--against-column", metavar="NAME", help="the text column of the other list")
    command.add_argument("--id-column", metavar="NAME", help="names the kept row (default: id, or else its number)")
    add_embedding_model(command, "candidates")
    command.add_argument(
        "--neighbours", type=count, default=NEIGHBOURS, help="the most candidates of a text (default: %(default)s)"
    )
    command.add_argument(
        "--min-similarity", type=share, default=MIN_SIMILARITY, help="their least cosine (default: %(default)s)"
    )
    add_threshold(command, THRESHOLD)
    command.add_argument("--kept-only", action="store_true", help="leave the duplicates out")
    add_output(command)


def run(arguments: Namespace) -> None:
    _check_flags(arguments)
    against = arguments.against
    is_saved = against and is_index(Path(against))
    known = Path(against) if is_saved else _listed(against, arguments.against_column, arguments.encoding)
    reading = {"column": arguments.text_column, "encoding": arguments.encoding}
    job = Job(arguments, lambda: text_rows(arguments.file, **reading), result_names(known), also_reads=against)
    rows = list(job.rows(lambda row: check_text(row.text, row.where)))
    good = [(place, row) for place, row in enumerate(rows, 1) if isinstance(row, Example)]
    with located(arguments.file):
        ids = ids_in([row.row for _, row in good], arguments.id_column)
    entries = [Row(row.text, place, one, row.row) for (place, row), one in zip(good, ids, strict=True)]
    scorer, made_by = (None, tuple) if arguments.index_only else _scorer(arguments)
    embedder = load_embedder(arguments.embedding_model, Runtime(arguments.device, fast=arguments.fast))

    with job.resumable(scorer.ask if scorer else list, made_by) as ask_once:
        found = find_duplicates(
            entries,
            embedder,
            scorer and replace(scorer, ask=ask_once),
            threshold=arguments.threshold,
            neighbours=arguments.neighbours,
            min_similarity=arguments.min_similarity,
            index=Path(arguments.index) if arguments.index else None,
            against=known,
            embedder_name=arguments.embedding_model,
        )
        results = found.results
        in_order = iter(results)
        answers = [(row, next(in_order) if isinstance(row, Example) else None) for row in rows]
        show = (
            _show_text if arguments.kept_only else _show_match if known else _group_printer(answers, found.kept_texts)
        )
        # Every row may be a duplicate, and the file should still have its header.
        header = [*job.own_columns(entries[0].cells), *results[0]] if entries else []
        with job.writer(show, header) as write:
            for row, result in answers:
                if not arguments.kept_only or result is None or is_kept(result):
                    write(row, result)
    summary = [f"Rows: {len(rows):,}; {_counts(results, is_lookup=bool(known))}"]
    if arguments.index:
        summary.append(f"Rows in the index: {found.index_rows:,}; new: {found.added_rows:,}")
    job.report(summary)


def _check_flags(arguments: Namespace) -> None:
    if arguments.file == arguments.against == "-":
        raise InputError("Only one of the two lists can be standard input.")
    if arguments.index_only and not arguments.index:
        raise InputError("--index-only needs --index.")
    if arguments.index and arguments.output and Path(arguments.index).resolve() == Path(arguments.output).resolve():
        raise InputError("--output would overwrite --index. Give another name.")


def _listed(file: str | None, column: str | None, encoding: str | None) -> list[Row] | None:
    if not file:
        return None
    rows = list(stopping_at_bad(text_rows(file, column=column, encoding=encoding, flag="--against-column")))
    for row in rows:
        check_text(row.text, row.where)
    return [Row(row.text, place, cells=row.row) for place, row in enumerate(rows, 1)]


def _scorer(arguments: Namespace) -> tuple[DuplicateScorer, Callable[[], object]]:
    """And a function that gives its fingerprint."""
    pipeline = load(MATCHING, arguments.model, arguments.device, arguments.fast)
    with located(arguments.model):
        return DuplicateScorer.of(pipeline, arguments.positive_label), lambda: fingerprint(pipeline)


def _show_text(row: Example, _: Result) -> None:
    print_lines([row.text])


def _show_match(row: Example, result: Result) -> None:
    found = f"{result['score']:.3f}  {result['match']}" if result["match"] else "no match"
    print_lines([row.text, f"  {found}{marks(result)}"])


def _group_printer(answers: Sequence[tuple[Any, Result | None]], kept: dict[int, str]) -> Show:
    """It prints each group of several rows, when given the first. The kept row leads, from the index if need be."""
    texts: dict[int, list[str]] = defaultdict(list)
    for row, result in answers:
        if result and result["group_size"] > 1:
            if not texts[result["group"]] and not result["kept"]:
                texts[result["group"]].append(f"{kept[result['group']]}  (in the index)")
            texts[result["group"]].append(row.text)

    def show(_: Example, result: Result) -> None:
        if members := texts.pop(result["group"], None):
            print_lines([f"Group {result['group']}, keeping {result['kept_id']}", *(f"  {text}" for text in members)])

    return show


def _counts(results: Sequence[Result], *, is_lookup: bool) -> str:
    kept = sum(map(is_kept, results))
    if is_lookup:
        return f"with a match: {len(results) - kept:,}; without: {kept:,}"
    sizes = {result["group"]: result["group_size"] for result in results}
    groups = f"groups: {len(sizes):,}, of which {sum(size > 1 for size in sizes.values()):,} with several rows"
    return f"kept: {kept:,}; duplicates: {len(results) - kept:,}; {groups}"
