"""Group the texts of a list that mean the same, or look each up in another."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from frame_parsing.text.limits import check_text
from framesem.cli.common import checked_device, fingerprint, load, marks, print_lines
from framesem.cli.flags import TEXTS_HELP, add_embedding_model, add_input, add_output, add_threshold, count, share
from framesem.cli.job import Job, Result, Show
from framesem.duplicates.embedding import MIN_SIMILARITY, NEIGHBOURS, load_embedder
from framesem.duplicates.entries import Entry, identify, ids_in, plain_form
from framesem.duplicates.finder import THRESHOLD, Finder, is_kept, result_names
from framesem.duplicates.index import growing_index, is_index, read_index
from framesem.duplicates.judge import Judge
from framesem.models.table import MATCHING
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
    index = read_index(Path(against)) if against and is_index(Path(against)) else None
    known = index.entries if index else _listed(against, arguments.against_column, arguments.encoding)
    if known is not None and not any(plain_form(entry.text) for entry in known):
        raise InputError(f"{against} has no text to look up.")
    reading = {"column": arguments.text_column, "encoding": arguments.encoding}
    job = Job(arguments, lambda: text_rows(arguments.file, **reading), result_names(known), also_reads=against)
    rows = list(job.rows(lambda row: check_text(row.text, row.where)))
    entries = [Entry(row.text, row.row, place) for place, row in enumerate(rows, 1) if isinstance(row, Example)]

    with ExitStack() as stack:
        if arguments.index:
            index = stack.enter_context(growing_index(Path(arguments.index)))
        earlier = list(index.entries) if index else []
        with located(arguments.file):
            identify(entries, ids_in([entry.cells for entry in entries], arguments.id_column), earlier)
        judge, made_by = (None, tuple) if arguments.index_only else _judge(arguments)
        embedder = load_embedder(arguments.embedding_model, checked_device(arguments.device), arguments.fast)
        if index:
            index.use_embedder(embedder, arguments.embedding_model)
        ask_once = stack.enter_context(job.resumable(judge.ask if judge else list, made_by))
        judge = judge and replace(judge, ask=ask_once)
        finder = Finder(embedder, judge, arguments.threshold, arguments.neighbours, arguments.min_similarity)
        results = finder.looked_up(entries, known) if known else finder.grouped(entries, index)

        in_order = iter(results)
        answers = [(row, next(in_order) if isinstance(row, Example) else None) for row in rows]
        show = _show_text if arguments.kept_only else _show_match if known else _group_printer(answers, earlier)
        # Every row may be a duplicate, and the file should still have its header.
        header = [*job.own_columns(entries[0].cells), *results[0]] if entries else []
        with job.writer(show, header) as write:
            for row, result in answers:
                if not arguments.kept_only or result is None or is_kept(result):
                    write(row, result)
    summary = [f"Rows: {len(rows):,}; {_counts(results, is_lookup=bool(known))}"]
    if index and arguments.index:
        summary.append(f"Rows in the index: {len(index.entries):,}; new: {len(index.entries) - len(earlier):,}")
    job.report(summary)


def _check_flags(arguments: Namespace) -> None:
    if arguments.file == arguments.against == "-":
        raise InputError("Only one of the two lists can be standard input.")
    if arguments.index_only and not arguments.index:
        raise InputError("--index-only needs --index.")
    if arguments.index and arguments.output and Path(arguments.index).resolve() == Path(arguments.output).resolve():
        raise InputError("--output would overwrite --index. Give another name.")


def _listed(file: str | None, column: str | None, encoding: str | None) -> list[Entry] | None:
    if not file:
        return None
    rows = list(stopping_at_bad(text_rows(file, column=column, encoding=encoding, flag="--against-column")))
    for row in rows:
        check_text(row.text, row.where)
    return [Entry(row.text, row.row, place) for place, row in enumerate(rows, 1)]


def _judge(arguments: Namespace) -> tuple[Judge, Callable[[], object]]:
    """And a function that gives its fingerprint."""
    pipeline = load(MATCHING, arguments.model, arguments.device, arguments.fast)
    with located(arguments.model):
        return Judge.of(pipeline, arguments.positive_label), lambda: fingerprint(pipeline)


def _show_text(row: Example, _: Result) -> None:
    print_lines([row.text])


def _show_match(row: Example, result: Result) -> None:
    found = f"{result['score']:.3f}  {result['match']}" if result["match"] else "no match"
    print_lines([row.text, f"  {found}{marks(result)}"])


def _group_printer(answers: Sequence[tuple[Any, Result | None]], earlier: Sequence[Entry]) -> Show:
    """It prints each group of several rows, when given the first. The kept row leads, from the index if need be."""
    kept = {entry.group: entry.text for entry in reversed(earlier)}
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
