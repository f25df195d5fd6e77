"""`framesem dedupe`: a whole list at once, its index, and how the groups look."""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from frame_parsing.formats.text_files import STANDARD_INPUT
from frame_parsing.text.limits import check_text
from framesem.cli.jobs.command import TEXTS_HELP, JobCommand
from framesem.cli.printing import marks, print_lines
from framesem.duplicates.entries import DedupeRow, ids_in
from framesem.duplicates.finder import Duplicates, OtherList, is_kept, result_names
from framesem.duplicates.index import is_index, remove_rows
from framesem.tables.bad_rows import stopping_at_bad
from framesem.tables.examples import Columns, Example, text_rows
from framesem.tables.output_files import Record
from modeling_frames.errors import InputError, located


class DedupeCommand(JobCommand):
    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        command.add_argument("file", nargs="?", metavar="FILE", help=TEXTS_HELP)
        command.add_argument("--text-column", metavar="NAME", help="if the column's name is not a usual one")
        command.add_argument("--id-column", metavar="NAME", help="names the kept row (default: id, or else its number)")
        others = command.add_mutually_exclusive_group()
        others.add_argument("--against", metavar="FILE", help="a list, such as an FAQ, or an index, to look rows up in")
        others.add_argument("--index", metavar="FILE", help="group the rows with those saved here, and add them")
        command.add_argument("--against-column", metavar="NAME", help="the text column of the other list")
        command.add_argument("--index-only", action="store_true", help="add the rows to --index without scoring them")
        command.add_argument("--remove", nargs="+", metavar="ID", help="delete these rows from --index; takes no FILE")

    def check_flags(self) -> None:
        arguments = self.arguments
        if bool(arguments.file) == bool(arguments.remove):
            raise InputError("Give either a FILE of texts, or --index and the ids to --remove.")
        if arguments.file == arguments.against == STANDARD_INPUT:
            raise InputError("Only one of the two lists can be standard input.")
        if (arguments.index_only or arguments.remove) and not arguments.index:
            raise InputError(f"{'--remove' if arguments.remove else '--index-only'} needs --index.")
        if arguments.index and arguments.output and Path(arguments.index).resolve() == Path(arguments.output).resolve():
            raise InputError("--output would overwrite --index. Give another name.")

    def input_files(self) -> list[str | None]:
        return [self.arguments.file, self.arguments.against]

    def result_columns(self) -> Iterable[str]:
        return result_names(self._against)

    @cached_property
    def _against(self) -> OtherList | None:
        arguments, file = self.arguments, self.arguments.against
        if not file or is_index(Path(file)):
            return OtherList.read(Path(file)) if file else None
        columns = Columns(arguments.against_column, text_flag="--against-column")
        read = text_rows(file, columns=columns, encoding=arguments.encoding)
        for row in (rows := list(stopping_at_bad(read))):
            self.validate_row(row)
        return OtherList.read([DedupeRow(row.text, place, cells=row.row) for place, row in enumerate(rows, 1)])

    def read(self) -> Iterable[Any]:
        return text_rows(
            self.arguments.file, columns=Columns(self.arguments.text_column), encoding=self.arguments.encoding
        )

    def validate_row(self, row: Example) -> None:
        check_text(row.text, row.where)

    def run(self) -> None:
        if self.arguments.remove:
            self._remove()
            return
        arguments, rows = self.arguments, list(self.rows())
        good = {place: row for place, row in enumerate(rows, 1) if isinstance(row, Example)}
        with located(arguments.file):
            ids = ids_in([row.row for row in good.values()], arguments.id_column)
        listed = [DedupeRow(row.text, place, id_, row.row) for (place, row), id_ in zip(good.items(), ids, strict=True)]
        index = arguments.index and Path(arguments.index)
        scorer = None if arguments.index_only else self.job.scorer(self.options)
        with self.output.remembering(self.job.fingerprint if scorer else tuple) as remembered:
            finder = self.job.finder(self.options, scorer and replace(scorer, ask=remembered(scorer.ask)))
            found = finder.look_up(listed, self._against) if self._against else finder.group(listed, index)
            results = dict(zip(good, found.results, strict=True))
            self._groups_to_show = {} if self._against else _groups(listed, found)
            # Every row may be a duplicate, and the file should still have its header.
            header = [*self.output.own_columns(listed[0].cells), *found.results[0]] if listed else []
            with self.output.writer(self.show, header, self.records) as write:
                for place, row in enumerate(rows, 1):
                    if place not in results or self.options.keeps(results[place]):
                        write(row, results.get(place))
        self.output.report(self._summary(len(rows), found))

    def show(self, row: Example, result: Record) -> None:
        if self.options.kept_only:
            print_lines([row.text])
        elif self._against:
            match = f"{result['score']:.3f}  {result['match']}" if result["match"] else "no match"
            print_lines([row.text, f"  {match}{marks(result)}"])
        elif texts := self._groups_to_show.pop(result["group"], None):
            print_lines([f"Group {result['group']}, keeping {result['kept_id']}", *(f"  {text}" for text in texts)])

    def _summary(self, row_count: int, found: Duplicates) -> Iterator[str]:
        kept = sum(map(is_kept, found.results))
        others = len(found.results) - kept
        if self._against:
            yield f"Rows: {row_count:,}; with a match: {others:,}; without: {kept:,}"
            return
        sizes = {result["group"]: result["group_size"] for result in found.results}
        groups = f"groups: {len(sizes):,}, of which {sum(size > 1 for size in sizes.values()):,} with several rows"
        yield f"Rows: {row_count:,}; kept: {kept:,}; duplicates: {others:,}; {groups}"
        if self.arguments.index:
            yield f"Rows in the index: {found.index_rows:,}; new: {found.added_rows:,}"

    def _remove(self) -> None:
        removal = remove_rows(Path(self.arguments.index), self.arguments.remove)
        self.output.report([f"Rows removed: {removal.removed:,}; left in the index: {removal.remaining:,}"])
        if removal.unknown_ids:
            raise InputError(f"{self.arguments.index} has no row with the id {', '.join(removal.unknown_ids)}.")


def _groups(rows: Sequence[DedupeRow], found: Duplicates) -> dict[int, list[str]]:
    """Return the texts of each group of several rows. The kept one leads, from the index if need be."""
    texts: dict[int, list[str]] = defaultdict(list)
    for row, result in zip(rows, found.results, strict=True):
        if result["group_size"] > 1:
            if not texts[result["group"]] and not result["kept"]:
                texts[result["group"]].append(f"{found.kept_texts[result['group']]}  (in the index)")
            texts[result["group"]].append(row.text)
    return texts
