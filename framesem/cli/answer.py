"""Choose the option that answers a question about a passage."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from framesem.cli.common import fingerprint, load, marks, print_lines
from framesem.cli.flags import add_input, add_output, share
from framesem.cli.job import Job, Result
from framesem.models.table import READING
from framesem.tables.question_files import question_rows
from framesem.tables.questions import QuestionRow
from modeling_frames.errors import InputError, located

_ROWS_AT_ONCE = 64
_TYPED = "The command line"


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("--passage")
    command.add_argument("--question")
    command.add_argument("--choice", action="append", dest="choices", help="once for each option")
    add_input(command, "MCTest's .tsv, RACE, DREAM, or a table of passage, question and choices", text_column=False)
    command.add_argument(
        "--explain", action="store_true", help="show the evidence, and the frames that the texts share"
    )
    command.add_argument("--min-score", type=share, default=0.0, help="mark an answer that scores less as unsure")
    add_output(command)


def run(arguments: Namespace) -> None:
    typed = arguments.passage, arguments.question, arguments.choices
    if typed.count(None) != (len(typed) if arguments.file else 0):
        raise InputError("Give either --passage, --question and a --choice for each option, or --file.")
    read = partial(question_rows, arguments.file, encoding=arguments.encoding)
    columns = [*READING.columns, "unsure"] if arguments.min_score else READING.columns
    job = Job(arguments, read if arguments.file else lambda: [QuestionRow(*typed, None, _TYPED)], columns)
    pipeline = load(READING, arguments.model, arguments.device, arguments.fast)

    def check(row: QuestionRow) -> None:
        with located(row.where):
            pipeline.processor.question_featurizer().room(row.question, row.choices)

    def ask(rows: list[list[str]]) -> Iterator[Result]:
        # The parser is faster on many texts at once.
        pipeline.processor.annotate(text for texts in rows for text in texts)
        questions = [{"passage": passage, "question": asked, "choices": rest} for passage, asked, *rest in rows]
        for answer in pipeline(questions, explain=arguments.explain, min_score=arguments.min_score):
            yield answer | {"scores": [round(score, 6) for score in answer["scores"]]}

    def show(row: QuestionRow, result: Result) -> None:
        print_lines(_for_people(row, result, every_option=not arguments.file))

    made_by = partial(fingerprint, pipeline, arguments.explain, arguments.min_score)
    answers = job.run(ask, at_once=_ROWS_AT_ONCE, check=check, fingerprint=made_by, show=show)
    outcomes = [(row.label, result["index"], "unsure" in result) for row, result in answers]
    job.report(_summary(outcomes, arguments.min_score))


def _summary(rows: list[tuple[int | None, int, bool]], min_score: float) -> Iterator[str]:
    """Each row has its label, its answer, and whether that is unsure."""
    labelled = [(label == index, is_unsure) for label, index, is_unsure in rows if label is not None]
    if labelled:
        yield from (f"Labelled rows: {len(labelled):,}", f"Accuracy: {fmean(right for right, _ in labelled):.3f}")
    if min_score and len(rows) > 1:
        yield f"Unsure, with a score below {min_score:g}: {sum(is_unsure for *_, is_unsure in rows):,} of {len(rows):,}"
        if sure := [right for right, is_unsure in labelled if not is_unsure]:
            yield f"Accuracy of the others: {fmean(sure):.3f}"


def _for_people(row: QuestionRow, result: Result, *, every_option: bool) -> Iterator[str]:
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
