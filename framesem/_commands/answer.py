"""framesem answer"""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from framesem._bundled import check_model_name
from framesem._commands.common import checked_device, in_groups, opened, print_json, printable_line, with_progress
from framesem._question_files import read_questions
from framesem._questions import QuestionRow
from modeling_frames.errors import InputError, located

_ROWS_AT_ONCE = 64


def run(arguments: Namespace) -> None:
    check_model_name(arguments.model)
    rows = opened(_rows(arguments))

    from framesem._loading import load_pipeline_of

    pipeline = load_pipeline_of("ssmrc", arguments.model, checked_device(arguments.device))
    groups = in_groups(rows, _ROWS_AT_ONCE)
    results = (pair for group in groups for pair in zip(group, _answers(pipeline, group, arguments), strict=True))
    for row, result in with_progress(results, "questions"):
        if arguments.json:
            print_json(result)
        else:
            print(*map(printable_line, _for_people(row, result, every_option=not arguments.file)), sep="\n")


def _rows(arguments: Namespace) -> Iterator[QuestionRow]:
    given = [part is not None for part in (arguments.passage, arguments.question, arguments.choices)]
    if arguments.file and not any(given):
        return read_questions(arguments.file, encoding=arguments.encoding)
    if arguments.file or not all(given):
        raise InputError("Give either --passage, --question and a --choice for each option, or --file.")
    return iter([QuestionRow(arguments.passage, arguments.question, arguments.choices, None, "The command line")])


def _answers(pipeline: Any, rows: list[QuestionRow], arguments: Namespace) -> list[dict[str, Any]]:
    for row in rows:
        with located(row.where):
            pipeline.processor._fitter().room(row.question, row.choices)
    # The parser is faster on many texts at once.
    pipeline.processor.annotate(text for row in rows for text in row.texts)
    questions = [{"passage": row.passage, "question": row.question, "choices": row.choices} for row in rows]
    answers = pipeline(questions, explain=arguments.explain)
    return [answer | {"scores": [round(score, 6) for score in answer["scores"]]} for answer in answers]


def _for_people(row: QuestionRow, result: dict[str, Any], *, every_option: bool) -> Iterator[str]:
    for index, (choice, score) in enumerate(zip(row.choices, result["scores"], strict=True)):
        if every_option or index == result["index"]:
            yield f"{'*' if index == result['index'] else ' '} {score:.3f}  {choice}"
    explanation = result.get("explanation", {})
    for sentence in explanation.get("evidence", ()):
        yield f"  Evidence: {sentence['text']}"
    for shared in explanation.get("shared_frames", ()):
        yield f"  {shared['frame']}"
        uses = [("passage", shared["passage"]), *(("question", use) for use in shared["question"])]
        for place, use in uses + [(f"option {use['index'] + 1}", use) for use in shared["choices"]]:
            roles = "; ".join(f"{role['role']}: {role['text']}" for role in use["roles"])
            yield f"    {place:9} {use['target']}" + (f" ({roles})" if roles else "")
