"""`framesem match`: its pairs, and how a match looks."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from framesem.cli.jobs.command import JobCommand, add_label_flags, labels_expected, typed_row
from framesem.cli.printing import marks, print_lines
from framesem.jobs.match import TextPair
from framesem.matching.drawing import draw_match, has_weights, named_differences
from framesem.matching.scorecard import Scorecard
from framesem.tables.examples import Columns, Example, example_rows
from framesem.tables.output_files import Record
from modeling_frames.errors import InputError
from modeling_frames.writing import write_text


class MatchCommand(JobCommand):
    rows_at_once = 1024

    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        command.add_argument("texts", nargs="*", metavar="TEXT", help="two texts, or one for a model of single texts")
        command.add_argument("--file", help="a table of pairs: CSV, TSV, JSON, JSON Lines, Parquet or xlsx")
        command.add_argument("--text-column", metavar="NAME", help="if the column's name is not a usual one")
        command.add_argument("--text-pair-column", metavar="NAME")
        add_label_flags(command)
        command.add_argument("--picture", metavar="FILE.svg", help="draw the explanation of two typed texts")

    def check_flags(self) -> None:
        arguments = self.arguments
        if bool(arguments.texts) == bool(arguments.file) or len(arguments.texts) > 2:
            raise InputError("Give either two texts, each in quotes, or --file.")
        if arguments.picture and arguments.file:
            raise InputError("--picture draws one pair. Give its two texts, and no --file.")
        if arguments.picture:
            self.options = self.options.model_copy(update={"explain": True})

    def must_finish(self) -> bool:
        return bool(self.arguments.picture)

    def read(self) -> Iterable[Any]:
        arguments = self.arguments
        if not arguments.file:
            return [typed_row(*arguments.texts)]
        columns = Columns(arguments.text_column, arguments.text_pair_column, arguments.label_column)
        return example_rows(arguments.file, pairs=None, columns=columns, encoding=arguments.encoding)

    def input_of(self, row: Example) -> TextPair | str:
        return row.text if row.text_pair is None else TextPair(text=row.text, text_pair=row.text_pair)

    def validate_row(self, row: Example) -> None:
        super().validate_row(row)
        self._scorecard.truth(row)

    def show(self, row: Example, result: Record) -> None:
        print_lines(_for_people(result, every_label=not self.arguments.file))

    def run(self) -> None:
        # A file that cannot be read is refused before the model loads, and a wrong option before any row is blamed.
        self.peek()
        self._scorecard = Scorecard(self.job.decision(self.options), has_labels=labels_expected(self.arguments))
        for row, result in self.results():
            if result:
                self._scorecard.add(row, result)
            if result and self.arguments.picture:
                write_text(Path(self.arguments.picture), draw_match(result))
        self.output.report(self._scorecard.lines())


def _for_people(result: Record, *, every_label: bool) -> Iterator[str]:
    others = [f"{label} {score:.3f}" for label, score in result["scores"].items() if label != result["label"]]
    rest = f"  ({', '.join(others)})" if every_label and others else ""
    yield f"{result['label']} {result['score']:.3f}{rest}{marks(result)}"
    explanation = result.get("explanation", {})
    yield from (f"  {kind}: {first}  |  {second}" for kind, first, second in named_differences(explanation))
    layout = "{frame} [{target}]" + (" {weight:+z.3f}" if has_weights(explanation) else "")
    for row in explanation.get("frames", ()):
        yield "  " + _side_by_side(row, layout)
        yield from (f"    {role['fillers']:8} " + _side_by_side(role, "{role}: {text}") for role in row["roles"])


def _side_by_side(row: dict[str, Any], layout: str) -> str:
    return "  |  ".join(layout.format(**row[side]) if row[side] else "-" for side in ("first", "second"))
