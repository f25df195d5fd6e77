"""Tell a text that was typed on the command line from the name of a file, which may be mistyped."""

import os
import re

from modeling_frames.errors import InputError

_DOCUMENT = re.compile(
    r"[^\n]{1,200}(?<=\S)\.(?:txt|text|log|md|markdown|rst|html?|xml|pdf|docx?|odt|rtf|[ct]sv|xlsx?|parquet"
    r"|pptx?|epub|tex|ipynb|jsonl?|ndjson|ya?ml|toml|vtt|srt|eml|gz|zip|7z)(?:\.\d{1,2})?",
    re.IGNORECASE,
)
# A sentence may end in a site's name, or in one such as Node.js.
_FEW_WORDS_AND_A_SUFFIX = re.compile(r"(?:\S+ ){0,3}[^\s@]+\.(?!(?:com|org|net|edu|gov|io|js|uk)$)[a-z][a-z0-9]{1,7}")
_ROOTED = re.compile(r"(?:(?:\.{0,2}|~|\$\w+|%\w+%|[A-Za-z]:)[/\\])[^\n]*[^\s.!?]")
# Markup and JSON need no spaces, and a sentence of one word has its stop.
_ONE_WORD = re.compile(r"(?![<{\[\"])\S*[^\s.!?。]")


def is_path(given: str) -> bool:
    """Whether a value that may be a file or a whole document is meant as a file, even if there is no such file."""
    # `Path.exists` would raise an error at a long text.
    if os.path.exists(given):  # noqa: PTH110
        return True
    given = given.strip()
    is_in_a_folder = os.path.isdir(os.path.dirname(given).strip("/")) and not given.endswith((".", "!", "?"))  # noqa: PTH112, PTH120
    if is_in_a_folder or _DOCUMENT.fullmatch(given.strip("\"'")):
        return True
    return any(shape.fullmatch(given) for shape in (_FEW_WORDS_AND_A_SUFFIX, _ROOTED, _ONE_WORD))


def refuse_file_name(text: str, advice: str = "To read that file, give it with --file.") -> None:
    """Refuse a document's name where only a text is taken."""
    if _DOCUMENT.fullmatch(text) and (" " not in text or os.path.isfile(text)):  # noqa: PTH113
        raise InputError(f"{text!r} looks like the name of a file, but a text is taken here. {advice}")
