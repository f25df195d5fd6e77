"""Opens a user's file or standard input, gzipped or not, and reads its lines."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modeling_frames.errors import InputError

FilePath = str | os.PathLike[str]
STANDARD_INPUT = "-"
_OPENING_BYTES = 1024
_GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass(frozen=True)
class InputFile:
    """An open file. Messages call it `name`, and give `encoding_advice` if it cannot be decoded."""

    name: str
    stream: io.BufferedReader
    is_pipe: bool
    encoding: str = "UTF-8"
    encoding_advice: str = "Save the file as UTF-8."

    def opening(self) -> bytes:
        """Return some of the first bytes, and leave them unread."""
        return self.stream.peek(_OPENING_BYTES)[:_OPENING_BYTES]

    def lines(self) -> Iterator[str]:
        """Yield the lines, from the first unless this is a pipe. Any line end becomes a line feed."""
        if not self.is_pipe:
            self.stream.seek(0)
        text, number = io.TextIOWrapper(self.stream, encoding=self.encoding), 1
        try:
            while line := text.readline():
                # Files that were joined have a byte-order mark each.
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError as error:
            # Text is decoded a block at a time, so the fault may lie some lines past the last one read.
            number += error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            cause = f"This is not {self.encoding} text. {self.encoding_advice}"
            raise InputError(f"{self.name}, line {number}: {cause}") from None
        finally:
            if not text.closed:
                text.detach()  # Or else it would close the stream when it is collected.


def name_of(path: FilePath) -> str:
    """Return what messages call a file."""
    return "standard input" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


def suffix_of(path: FilePath) -> str:
    """Return the suffix that tells the format: ".csv" for "PAIRS.CSV.GZ"."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


@contextmanager
def open_input(path: FilePath, *, rewindable: bool = True) -> Iterator[InputFile]:
    """Open a file, or "-". To be `rewindable`, a pipe is first copied to a temporary file."""
    name, is_standard_input = name_of(path), os.fspath(path) == STANDARD_INPUT
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if is_standard_input else stack.enter_context(Path(path).open("rb"))
            is_pipe = is_standard_input or not stream.seekable()
            if is_pipe and (rewindable or not hasattr(stream, "peek")):
                pipe, stream, is_pipe = stream, stack.enter_context(tempfile.TemporaryFile()), False
                shutil.copyfileobj(pipe, stream)
                stream.seek(0)
            if stream.peek(2).startswith(_GZIP_SIGNATURE):
                stream = stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
            yield InputFile(name, stream, is_pipe)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name}: The gzip data is damaged or cut short.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from None
