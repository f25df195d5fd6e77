"""A user's file, or standard input, as bytes and as lines of text."""

import gzip
import io
import logging
import math
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

FilePath = str | os.PathLike[str]
STANDARD_INPUT = "-"
_GZIP_SIGNATURE = b"\x1f\x8b"
# What Excel saves as "CSV UTF-8", as "Unicode Text", and as "CSV" in Western Europe and the Americas.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BYTES_SAMPLED = 2**26


@dataclass(frozen=True)
class InputFile:
    """An open file, already unzipped. `name` is what messages call it. A pipe needs a `given_encoding`."""

    name: str
    stream: Any
    given_encoding: str | None

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        sample = b"".join(self.stream.readlines(_BYTES_SAMPLED))
        self.stream.seek(0)
        # Any that decodes will do, in our order. The library's own ranking would mistrust odd text.
        valid = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        found = min(valid, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if found and found.encoding == "cp1252":
            logger.warning("%s: This is not UTF-8, so it is read as cp1252. --encoding names another.", self.name)
        return found.encoding if found else "utf-8"

    def lines(self) -> Iterator[str]:
        """The lines from the current position on, with every kind of line end turned into a line feed."""
        lines_read = 0
        try:
            text = io.TextIOWrapper(self.stream, encoding=self.encoding)
        except LookupError:
            raise InputError(f"{self.name}: {self.encoding!r}, given as --encoding, is not a text encoding.") from None
        try:
            while line := text.readline():
                yield line if lines_read else line.removeprefix("\ufeff")
                lines_read += 1
        except UnicodeError as error:
            # Text is decoded a block at a time, so the fault may lie some lines past the last one read.
            ahead = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            raise InputError(
                f"{self.name}, line {lines_read + ahead + 1}: This is not {self.encoding} text. "
                "Save the file as UTF-8, or name its encoding with --encoding."
            ) from None
        finally:
            if not text.closed:
                text.detach()  # Or else it would close the stream when it is collected.

    def lines_from_start(self) -> Iterator[str]:
        self.stream.seek(0)
        return self.lines()


def name_of(path: FilePath) -> str:
    return "standard input" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


def suffix_of(path: FilePath) -> str:
    """The suffix that tells the format: ".csv" for "PAIRS.CSV.GZ"."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


@contextmanager
def open_input(path: FilePath, encoding: str | None, *, rewindable: bool) -> Iterator[InputFile]:
    """Open a file, or "-". To be `rewindable`, a pipe is first copied to a temporary file."""
    name = name_of(path)
    try:
        with ExitStack() as stack:
            is_piped = os.fspath(path) == STANDARD_INPUT
            stream: Any = sys.stdin.buffer if is_piped else stack.enter_context(Path(path).open("rb"))
            if not hasattr(stream, "peek") or (rewindable and (is_piped or not stream.seekable())):
                pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, stream)
                stream.seek(0)
            elif is_piped or not stream.seekable():
                encoding = encoding or "utf-8"
            if stream.peek(2).startswith(_GZIP_SIGNATURE):
                stream = stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
            yield InputFile(name, stream, encoding)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name}: The gzip data is damaged or cut short.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from None


@contextmanager
def blaming_the_file(name: str, kind: str) -> Iterator[None]:
    # On damaged data these libraries let through errors of zip, XML, Thrift and plain Python alike.
    try:
        yield
    except Exception as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{name}: This is not {kind} file, or it is damaged ({cause}).") from error
