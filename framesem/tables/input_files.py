"""Decodes a data file, and turns the errors of the libraries that read binary ones into messages."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from charset_normalizer import from_bytes

from frame_parsing.formats.text_files import InputFile
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_BYTES_SAMPLED = 2**26
_NOT_TEXT = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive, such as a .docx or a workbook",
    b"\xd0\xcf\x11\xe0": "an old or locked Office document",
    b"{\\rtf": "an RTF document",
    b"PAR1\x15": "a Parquet file",
}


def decoded(file: InputFile, encoding: str | None) -> InputFile:
    """Return the file, set to be read in `encoding`, or by default in any that Excel saves. Refuse what is no text."""
    opening = file.opening()
    for signature, kind in _NOT_TEXT.items():
        if opening.startswith(signature):
            raise InputError(f"{file.name}: This is {kind}, and not plain text. Save its text as .txt or .csv.")
    if not encoding:
        encoding = _detected_encoding(file)
        if opening.decode(encoding, "ignore").count("\0") > 1 + len(opening) // 100:
            raise InputError(
                f"{file.name}: This is not text, or it is UTF-16 with no byte-order mark. "
                "Save it as UTF-8, or give --encoding utf-16-le or utf-16-be."
            )
        if encoding == "cp1252":
            logger.warning("%s: This is not UTF-8, so it is read as cp1252. --encoding names another.", file.name)
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"{file.name}: {encoding!r}, given as --encoding, is not a text encoding.") from None
    return replace(file, encoding=encoding, encoding_advice="Save it as UTF-8, or name its encoding with --encoding.")


def _detected_encoding(file: InputFile) -> str:
    # A pipe shows only its first bytes, which may end inside a character and so look like cp1252.
    sample = file.opening() if file.is_pipe else b"".join(file.stream.readlines(_BYTES_SAMPLED))
    if len(sample) % 2:
        sample = sample.removesuffix(b"\n")  # In UTF-16 this is half a character.
    known = _UNICODE if file.is_pipe else [*_UNICODE, "cp1252"]
    # With one byte to judge and no threshold, the library asks only what is valid. Odd UTF-8 would else lose to cp1252.
    best = from_bytes(
        sample, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=known, preemptive_behaviour=False
    ).best()
    return best.encoding.replace("_", "-") if best else "utf-8"


@contextmanager
def reading_binary(name: str, kind: str) -> Iterator[None]:
    """Report any error in the block as a damaged file of this `kind`, such as "a Parquet"."""
    # On damaged data these libraries let through errors of zip, XML, Thrift and plain Python alike.
    try:
        yield
    except Exception as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{name}: This is not {kind} file, or it is damaged ({cause}).") from error
