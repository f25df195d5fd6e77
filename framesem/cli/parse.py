"""Find the frames, events and syntax of English text."""

import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from frame_parsing.annotation.annotation import RECORD_COLUMNS, Annotation
from frame_parsing.annotation.stored_records import read_layers
from frame_parsing.drawing.drawing_svg import html_page
from frame_parsing.drawing.drawing_text import draw_text
from frame_parsing.formats.annotation_files import read_record, read_records
from frame_parsing.formats.conll05 import to_conll05
from frame_parsing.formats.conllu import to_conllu
from frame_parsing.records import FRAMES_AND_SYNTAX
from frame_parsing.text.limits import check_text
from framesem.cli.common import fingerprint, load
from framesem.cli.flags import TEXTS_HELP, add_input, add_output
from framesem.cli.job import Job, Result
from framesem.models.table import PARSING
from framesem.tables.bad_rows import BadRow
from framesem.tables.csv_output import csv_writer
from framesem.tables.examples import Example, text_rows
from framesem.tables.output_files import only_writer
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically

_TEXTS_AT_ONCE = 2048
_FORMATS = ("csv", "conllu", "conll05")
_LAYER_OF_FLAG = {"targets": "frames", "csv": "frames", "conllu": "syntax", "conll05": "events", "syntax": "syntax"}


class _Given(NamedTuple):
    """A row of --targets. `texts` are the text and its targets."""

    texts: tuple[str, list[Any]]
    row: dict[str, Any]


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("texts", nargs="*", metavar="TEXT")
    add_input(command, TEXTS_HELP)
    command.add_argument("--layers", type=_layers, help="any of frames,syntax,events, with commas (default: all)")
    command.add_argument("--min-score", type=float, default=0.0, help="leave out what scores less")
    command.add_argument("--sentence-per-line", action="store_true", help="each line is one sentence already")
    command.add_argument("--targets", action="store_true", help="--file holds annotations, whose targets are given")
    output = add_output(command)
    output.add_argument("--csv", action="store_true", help="a table with a row for each role")
    output.add_argument("--conllu", action="store_true", help="the words and syntax as CoNLL-U")
    output.add_argument("--conll05", action="store_true", help="the events as the columns of CoNLL-2005")
    output.add_argument("--syntax", action="store_true", help="show the words and syntax too")
    command.add_argument("--html", metavar="FILE", help="also write the drawings as a web page")


def run(arguments: Namespace) -> None:
    _check_flags(arguments)
    start = partial(Job, arguments, result_names=PARSING.columns, has_other_output=bool(arguments.html))
    read = partial(_rows, arguments.texts, arguments.file, arguments.text_column, arguments.encoding)
    # Targets can be checked only by the parser, so their rows are read once it is loaded.
    job = None if arguments.targets else start(read)
    parser = load(PARSING, arguments.model, arguments.device, arguments.fast).model.parser
    job = job or start(partial(_given_rows, arguments.file, parser))
    options = {name: getattr(arguments, name) for name in ("layers", "min_score", "sentence_per_line")}
    if not (arguments.layers or arguments.html):
        options["layers"] = _shown_layers(arguments)

    def ask(rows: list[Any]) -> Iterator[Result]:
        targets = [row[1] for row in rows] if arguments.targets else None
        return map(Annotation.to_dict, parser.parse([row[0] for row in rows], targets=targets, **options))

    def check(row: Any) -> None:
        if isinstance(row, Example):
            check_text(row.text, row.where)

    show = _printer(next((flag for flag in (*_FORMATS, "syntax") if getattr(arguments, flag)), None))
    made_by = partial(fingerprint, parser, options)
    answers = job.run(ask, at_once=_TEXTS_AT_ONCE, check=check, fingerprint=made_by, show=show)
    if arguments.html:
        html = Path(arguments.html)
        with only_writer(html), writing_atomically(html) as path, path.open("w", encoding="utf-8") as page:
            page.writelines(html_page(Annotation.from_dict(result) for _, result in answers))
    for _ in answers:
        pass


def _layers(given: str) -> tuple[str, ...]:
    try:
        return read_layers(given.replace(",", " ").split())
    except InputError as error:
        raise ArgumentTypeError(error) from None


def _shown_layers(arguments: Namespace) -> tuple[str, ...] | None:
    """A format that holds only some layers does not pay for the others."""
    if arguments.conll05:
        return "syntax", "events"
    return FRAMES_AND_SYNTAX if arguments.csv or arguments.conllu else None


def _check_flags(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.file):
        raise InputError("Give either the text to parse or --file.")
    if arguments.targets and not arguments.file:
        raise InputError("--targets needs a --file of annotations.")
    for flag, layer in _LAYER_OF_FLAG.items():
        if getattr(arguments, flag) and arguments.layers and layer not in arguments.layers:
            raise InputError(f"--{flag} needs the layer {layer}, which --layers leaves out.")
    if arguments.keep_going and (arguments.targets or arguments.csv or arguments.conllu or arguments.conll05):
        raise InputError("--keep-going does not go with --targets, --csv, --conllu or --conll05.")
    if arguments.html and arguments.file and Path(arguments.html).resolve() == Path(arguments.file).resolve():
        raise InputError(f"--html would overwrite the input {arguments.file}.")


def _rows(texts: list[str], file: str | None, column: str | None, encoding: str | None) -> Iterator[Example | BadRow]:
    yield from (Example(text, None, None, {}, f"Text {number}") for number, text in enumerate(texts, 1))
    for row in text_rows(file, column=column, encoding=encoding) if file else ():
        # The annotation has the text.
        is_repeated = isinstance(row, Example) and row.row.get("text") == row.text
        yield replace(row, row={k: cell for k, cell in row.row.items() if k != "text"}) if is_repeated else row


def _given_rows(file: str, parser: Any) -> Iterator[_Given]:
    from frame_parsing.decoding.parser_text import ParsedText

    def text_and_targets(record: Any) -> _Given:
        """Our own records may leave the frames' names out."""
        is_ours = isinstance(record, dict) and isinstance(record.get("frames"), list) and "text" in record
        stored = record if is_ours else read_record(record).to_dict()
        check_text(stored["text"], '"text"')
        # Placing the targets here lets a mistake name its line.
        ParsedText(stored["text"], parser.inputs, targets=stored["frames"], sentence_per_line=False)
        return _Given((stored["text"], stored["frames"]), {})

    return read_records(file, text_and_targets)


def _printer(form: str | None) -> Callable[[Any, Result], None]:
    width, index = shutil.get_terminal_size().columns, -1
    if form in _FORMATS:
        sys.stdout.reconfigure(newline="")  # type: ignore[union-attr]
    write_row = csv_writer(("text_index", *RECORD_COLUMNS), sys.stdout) if form == "csv" else None

    def show(_: Any, result: Result) -> None:
        nonlocal index
        annotation, index = Annotation.from_dict(result), index + 1
        if write_row:
            for record in annotation.to_records():
                write_row({"text_index": index, **record})
        elif form == "conllu":
            print(to_conllu(annotation, index + 1), end="")
        elif form == "conll05":
            print(to_conll05(annotation), end="")
        else:
            print("\n" * bool(index) + draw_text(annotation, width, syntax=form == "syntax"))

    return show
