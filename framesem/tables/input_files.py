"""Which encoding a data file has, and errors of the libraries that read the binary ones."""

import codecs
import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from charset_normalizer import from_bytes

from frame_parsing.formats.text_files import InputFile
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

# What Excel saves as "CSV UTF-8", and as "CSV" in Western Europe and the Americas. "Unicode Text" has a mark.
_ENCODINGS = ["utf_8", "cp1252"]
_BYTES_SAMPLED = 2**26
_NOT_TEXT = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive, such as a .docx or a workbook",
    b"\xd0\xcf\x11\xe0": "an old or locked Office document",
    b"{\\rtf": "an RTF document",
    b"PAR1\x15": "a Parquet file",
}


def decoded(file: InputFile, encoding: str | None) -> InputFile:
    """The file in the user's encoding, or else in the first of Excel's that fits. A pipe cannot be tried in cp1252."""
    opening = file.opening()
    for signature, kind in _NOT_TEXT.items():
        if opening.startswith(signature):
            raise InputError(f"{file.name}: This is {kind}, and not plain text. Save its text as .txt or .csv.")
    if not encoding and opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-32" if opening.startswith(codecs.BOM_UTF32_LE) else "utf-16"
    # Every other byte of English in UTF-16 is zero, and that is valid UTF-8 too.
    if not encoding and opening.count(0) > 1 + len(opening) // 100:
        raise InputError(
            f"{file.name}: This is not text, or it is UTF-16 with no byte-order mark. "
            "Save it as UTF-8, or give --encoding utf-16-le or utf-16-be."
        )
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


@contextmanager
def blaming_the_file(name: str, kind: str) -> Iterator[None]:
    # On damaged data these libraries let through errors of zip, XML, Thrift and plain Python alike.
    try:
        yield
    except Exception as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{name}: This is not {kind} file, or it is damaged ({cause}).") from error
