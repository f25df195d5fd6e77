"""framesem parse"""

import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from framesem._commands.common import checked_device, in_groups, opened, print_json, whole, with_progress
from framesem._csv_output import csv_writer
from framesem._examples import read_texts
from modeling_frames.errors import InputError
from processors.annotation import RECORD_COLUMNS, Annotation, check_text
from processors.annotation_files import read_record, read_records
from processors.conllu import to_conllu
from processors.drawing_svg import html_page
from processors.drawing_text import draw_text

if TYPE_CHECKING:
    from processors.frame_parser import FrameParser

_GIVEN_AT_ONCE = 512


def run(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.file):
        raise InputError("Give either the text to parse or --file.")
    if arguments.targets and not arguments.file:
        raise InputError("--targets needs a --file of annotations.")
    if arguments.html and arguments.file and Path(arguments.html).resolve() == Path(arguments.file).resolve():
        raise InputError(f"--html would overwrite the input {arguments.file}.")
    annotations = _annotations(arguments)
    # A lone surrogate, or a terminal that is not UTF-8, must not end the run.
    sys.stdout.reconfigure(errors="backslashreplace", newline="")  # type: ignore[union-attr]
    printed = _printed(with_progress(annotations, "texts"), arguments)
    if arguments.html:
        with whole(Path(arguments.html)) as path, path.open("w", encoding="utf-8") as page:
            page.writelines(html_page(printed))
    else:
        for _ in printed:
            pass


def _annotations(arguments: Namespace) -> Iterator[Annotation]:
    options = {"min_score": arguments.min_score, "sentence_per_line": arguments.sentence_per_line}
    if arguments.targets:
        return _with_given_targets(arguments, options)
    texts = arguments.texts or read_texts(arguments.file, column=arguments.text_column, encoding=arguments.encoding)
    texts = opened(_checked(texts, arguments.file))
    return _load_parser(arguments).parse_stream(texts, **options)


def _with_given_targets(arguments: Namespace, options: dict[str, Any]) -> Iterator[Annotation]:
    from processors.parser_text import ParsedText

    parser = _load_parser(arguments)

    def text_and_targets(record: Any) -> tuple[str, list[Any]]:
        """Our own records may leave the frames' names out."""
        is_ours = isinstance(record, dict) and isinstance(record.get("frames"), list) and "text" in record
        stored = record if is_ours else read_record(record).to_dict()
        check_text(stored["text"], '"text"')
        # Placing the targets here lets a mistake name its line.
        ParsedText(stored["text"], parser._inputs, targets=stored["frames"], sentence_per_line=False)
        return stored["text"], stored["frames"]

    for group in in_groups(read_records(arguments.file, text_and_targets), _GIVEN_AT_ONCE):
        texts, targets = zip(*group, strict=True)
        yield from parser.parse(texts, targets=targets, **options)


def _checked(texts: Iterable[str], file: str | None) -> Iterator[str]:
    for number, text in enumerate(texts, 1):
        check_text(text, f"{file}, text {number}" if file else f"Text {number}")
        yield text


def _load_parser(arguments: Namespace) -> "FrameParser":
    from processors.frame_parser import FrameParser

    return FrameParser.from_pretrained(arguments.model, device=checked_device(arguments.device))


def _printed(annotations: Iterable[Annotation], arguments: Namespace) -> Iterator[Annotation]:
    """Each annotation, once it has been printed."""
    width = shutil.get_terminal_size().columns
    write_row = csv_writer(("text_index", *RECORD_COLUMNS), sys.stdout) if arguments.csv else None
    for index, annotation in enumerate(annotations):
        try:
            if write_row:
                for record in annotation.to_records():
                    write_row({"text_index": index, **record})
            elif arguments.json:
                print_json(annotation.to_dict())
            elif arguments.conllu:
                print(to_conllu(annotation, index + 1), end="")
            else:
                print("\n" * bool(index) + draw_text(annotation, width, syntax=arguments.syntax))
        except BrokenPipeError:
            # The page is still wanted when the reader of the output has had enough.
            if not arguments.html:
                raise
        yield annotation
