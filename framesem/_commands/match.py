"""framesem match"""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from framesem._bundled import check_model_name
from framesem._commands.common import checked_device, in_groups, opened, print_json, printable_line, with_progress
from framesem._examples import Columns, Example, read_examples
from framesem._match_drawing import draw_match
from modeling_frames.errors import InputError
from processors.annotation import check_text

_ROWS_AT_ONCE = 1024


def run(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.file) or len(arguments.texts) > 2:
        raise InputError("Give either two texts, each in quotes, or --file.")
    if arguments.picture and arguments.file:
        raise InputError("--picture draws one pair. Give its two texts, and no --file.")
    check_model_name(arguments.model)
    rows = opened(_rows(arguments))

    from framesem._loading import load_pipeline_of

    pipeline = load_pipeline_of("fmsr", arguments.model, checked_device(arguments.device))
    explain = bool(arguments.explain or arguments.picture)
    results = (result for group in in_groups(rows, _ROWS_AT_ONCE) for result in _results(pipeline, group, explain))
    for result in with_progress(results, "pairs"):
        if arguments.json:
            print_json(result)
        else:
            print(*map(printable_line, _for_people(result, every_label=not arguments.file)), sep="\n")
        if arguments.picture:
            Path(arguments.picture).write_text(draw_match(result), encoding="utf-8")


def _rows(arguments: Namespace) -> Iterator[Example]:
    if arguments.file:
        columns = Columns(arguments.text_column, arguments.text_pair_column, arguments.label_column)
        rows = read_examples(arguments.file, pairs=None, columns=columns, encoding=arguments.encoding)
    else:
        text, *rest = arguments.texts
        rows = iter([Example(text, rest[0] if rest else None, None, {}, "The command line")])
    for row in rows:
        for text in (row.text, row.text_pair or ""):
            check_text(text, row.where)
        yield row


def _results(pipeline: Any, rows: list[Example], explain: bool) -> list[dict[str, Any]]:
    takes_pairs = pipeline.model.config.takes_pairs
    if takes_pairs is not None and takes_pairs != (rows[0].text_pair is not None):
        cause = "compares two texts, and there is only one" if takes_pairs else "reads one text, and there are two"
        raise InputError(f"{rows[0].where}: This model {cause}.")
    # The parser and the encoder are both faster on many texts of like length.
    pipeline.processor.annotate(text for row in rows for text in (row.text, row.text_pair or ""))
    order = sorted(range(len(rows)), key=lambda index: len(rows[index].text) + len(rows[index].text_pair or ""))
    pairs = [{"text": rows[index].text, "text_pair": rows[index].text_pair} for index in order]
    answers = pipeline(pairs, top_k=None, explain=explain)
    by_row = dict(zip(order, answers, strict=True))
    return [_result(by_row[index]) for index in range(len(rows))]


def _result(best_first: list[dict[str, Any]]) -> dict[str, Any]:
    scores = {answer["label"]: round(answer["score"], 6) for answer in best_first}
    return best_first[0] | {"score": scores[best_first[0]["label"]], "scores": scores}


def _for_people(result: dict[str, Any], *, every_label: bool) -> Iterator[str]:
    others = [f"{label} {score:.3f}" for label, score in result["scores"].items() if label != result["label"]]
    yield f"{result['label']} {result['score']:.3f}" + (f"  ({', '.join(others)})" if every_label and others else "")
    for row in result.get("explanation", {}).get("frames", ()):
        yield "  " + _side_by_side(row, "{frame} [{target}] {weight:+z.3f}")
        yield from (f"    {role['fillers']:8} " + _side_by_side(role, "{role}: {text}") for role in row["roles"])


def _side_by_side(row: dict[str, Any], layout: str) -> str:
    return "  |  ".join(layout.format(**row[side]) if row[side] else "-" for side in ("first", "second"))
