"""SHA-256 digests that show a changed byte in weights that we bundled or exported.

A bundled file has its digest beside it. An exported one is *sealed*: the digest is the first entry of its own header,
and covers every byte after it. So it goes wherever the file goes, and whatever saves new weights leaves no stale one.
"""

import hashlib
import json
import shutil
from io import BufferedReader
from pathlib import Path

from modeling_frames.errors import InputError

_SEAL = "framesem_sha256_v1"
_OPENING = b'{"__metadata__":{"%s":"' % _SEAL.encode()
_DIGITS = 64
# A safetensors file starts with its header's length in this many bytes, and its tensors at a multiple of as many.
_WORD = 8


def check_digest(path: Path) -> None:
    """Raise an error if a file differs from its digest. A file that has no digest, or does not exist, passes."""
    if path.is_file() and matches_digest(path) is False:
        raise InputError(f"{path} is damaged: it differs from its SHA-256 digest. Copy or download it again.")


def write_digest(path: Path) -> None:
    """Write a file's digest beside it, in the format of `sha256sum`."""
    with path.open("rb") as file:
        _digest_file(path).write_bytes(f"{_digest_of_rest(file)}  {path.name}\n".encode())


def seal(path: Path) -> None:
    """Put a safetensors file's digest into its metadata, which other readers pass over."""
    partial = path.with_suffix(".sealed")
    with path.open("rb") as original, partial.open("wb") as sealed:
        tensors = json.loads(original.read(int.from_bytes(original.read(_WORD), "little")))
        metadata = {_SEAL: None} | tensors.pop("__metadata__", {}) | {_SEAL: "0" * _DIGITS}
        header = json.dumps({"__metadata__": metadata, **tensors}, separators=(",", ":")).encode()
        header += b" " * (-len(header) % _WORD)
        sealed.write(len(header).to_bytes(_WORD, "little") + header)
        shutil.copyfileobj(original, sealed)
    with partial.open("rb") as written, partial.open("r+b") as sealed:
        written.seek(sealed.seek(_WORD + len(_OPENING)) + _DIGITS)
        sealed.write(_digest_of_rest(written).encode())
    partial.replace(path)


def matches_digest(path: Path) -> bool | None:
    """Return whether a file matches its digest, or None if it has none."""
    with path.open("rb") as file:
        if _digest_file(path).is_file():
            expected = _digest_file(path).read_bytes()[:_DIGITS]
        elif file.read(_WORD + len(_OPENING)).endswith(_OPENING):
            expected = file.read(_DIGITS)
        else:
            return None
        return _digest_of_rest(file).encode() == expected


def _digest_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")


def _digest_of_rest(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()
