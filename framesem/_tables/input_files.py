"""Which encoding a data file has, and errors of the libraries that read the binary ones."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from charset_normalizer import from_bytes

from frame_parsing.formats.text_files import FilePath, InputFile, open_input
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

# What Excel saves as "CSV UTF-8", as "Unicode Text", and as "CSV" in Western Europe and the Americas.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BYTES_SAMPLED = 2**26


def decoded(file: InputFile, encoding: str | None) -> InputFile:
    """The file in the user's encoding, or else in the first of Excel's that fits. A pipe is UTF-8."""
    if not encoding and not file.is_pipe:
        sample = b"".join(file.stream.readlines(_BYTES_SAMPLED))
        # The library's own ranking would mistrust odd text.
        valid = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        encoding = min((match.encoding for match in valid), key=_ENCODINGS.index, default=None)
        if encoding == "cp1252":
            logger.warning("%s: This is not UTF-8, so it is read as cp1252. --encoding names another.", file.name)
    try:
        "".encode(encoding := encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"{file.name}: {encoding!r}, given as --encoding, is not a text encoding.") from None
    return replace(file, encoding=encoding, encoding_advice="Save it as UTF-8, or name its encoding with --encoding.")


def numbered_lines(path: FilePath, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Without their ends. Those of a pipe come as they arrive."""
    with open_input(path, rewindable=False) as file:
        yield from enumerate((line.removesuffix("\n") for line in decoded(file, encoding).lines()), 1)


@contextmanager
def blaming_the_file(name: str, kind: str) -> Iterator[None]:
    # On damaged data these libraries let through errors of zip, XML, Thrift and plain Python alike.
    try:
        yield
    except Exception as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{name}: This is not {kind} file, or it is damaged ({cause}).") from error
