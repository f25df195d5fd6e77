"""`framesem answer`: its questions, and how an answer looks."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

from framesem.cli.jobs.command import JobCommand
from framesem.cli.jobs.typed_texts import refuse_file_name
from framesem.cli.printing import marks, print_lines
from framesem.jobs.answer import MultipleChoice
from framesem.tables.output_files import Record
from framesem.tables.question_files import question_rows
from framesem.tables.questions import QuestionRow
from modeling_frames.errors import InputError


class AnswerCommand(JobCommand):
    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        command.add_argument("--passage")
        command.add_argument("--question")
        command.add_argument("--choice", action="append", dest="choices", help="once for each option")
        command.add_argument("--file", help="MCTest's .tsv, RACE, DREAM, or a table of passage, question and choices")

    def check_flags(self) -> None:
        typed = self.arguments.passage, self.arguments.question, self.arguments.choices
        if typed.count(None) != (len(typed) if self.arguments.file else 0):
            raise InputError("Give either --passage, --question and a --choice for each option, or --file.")
        refuse_file_name(self.arguments.passage or "", 'Give its text, as in --passage "$(cat FILE)".')

    def read(self) -> Iterable[Any]:
        arguments = self.arguments
        if arguments.file:
            return question_rows(arguments.file, encoding=arguments.encoding)
        return [QuestionRow(arguments.passage, arguments.question, arguments.choices, None, "The command line")]

    def input_of(self, row: QuestionRow) -> MultipleChoice:
        return MultipleChoice(passage=row.passage, question=row.question, choices=row.choices)

    def show(self, row: QuestionRow, result: Record) -> None:
        print_lines(_for_people(row, result, every_option=not self.arguments.file))

    def run(self) -> None:
        outcomes = [
            (None if row.label is None else row.is_right(result["index"]), "unsure" in result)
            for row, result in self.results()
            if result
        ]
        self.output.report(_summary(outcomes, self.options.min_score))


def _summary(outcomes: list[tuple[bool | None, bool]], min_score: float) -> Iterator[str]:
    """Yield the accuracy. An outcome says whether an answer is right, if that is known, and whether it is unsure."""
    labelled = [(is_right, is_unsure) for is_right, is_unsure in outcomes if is_right is not None]
    if labelled:
        yield from (f"Labelled rows: {len(labelled):,}", f"Accuracy: {fmean(right for right, _ in labelled):.3f}")
    if min_score and len(outcomes) > 1:
        unsure = sum(is_unsure for _, is_unsure in outcomes)
        yield f"Unsure, with a score below {min_score:g}: {unsure:,} of {len(outcomes):,}"
        if sure := [is_right for is_right, is_unsure in labelled if not is_unsure]:
            yield f"Accuracy of the others: {fmean(sure):.3f}"


def _for_people(row: QuestionRow, result: Record, *, every_option: bool) -> Iterator[str]:
    for index, (choice, score) in enumerate(zip(row.choices, result["scores"], strict=True)):
        if index == result["index"]:
            yield f"* {score:.3f}  {choice}{marks(result)}"
        elif every_option:
            yield f"  {score:.3f}  {choice}"
    explanation = result.get("explanation", {})
    for sentence in explanation.get("evidence", ()):
        yield f"  Evidence: {sentence['text']}"
    for shared in explanation.get("shared_frames", ()):
        yield f"  {shared['frame']}"
        uses = [("passage", shared["passage"]), *(("question", use) for use in shared["question"])]
        for place, use in uses + [(f"option {use['index'] + 1}", use) for use in shared["choices"]]:
            roles = "; ".join(f"{role['role']}: {role['text']}" for role in use["roles"])
            yield f"    {place:9} {use['target']}" + (f" ({roles})" if roles else "")
