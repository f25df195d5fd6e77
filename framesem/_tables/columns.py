"""Which columns of a table hold the texts and the label."""

from collections.abc import Sequence
from dataclasses import dataclass

from framesem._tables.headers import column_key
from modeling_frames.errors import InputError, suggest

_TEXT_PAIRS = [
    ("text", "text_pair"),
    ("sentence1", "sentence2"),  # GLUE, PAWS, STS-B and the original SNLI
    ("premise", "hypothesis"),
    ("question1", "question2"),
    ("question", "sentence"),  # QNLI
    ("#1 String", "#2 String"),  # MRPC
    ("sentence_A", "sentence_B"),  # SICK
    ("text1", "text2"),
    ("text_a", "text_b"),
    ("text", "hypothesis"),
]
_SINGLE_TEXTS = ["text", "sentence", "question"]
# In order of preference: SICK has both a class and a score.
_LABELS = [
    *("label", "gold_label", "labels", "is_duplicate", "Quality", "entailment_judgment", "entailment_label"),
    *("score", "relatedness_score", "similarity_score"),
]
_KNOWN_TEXT_KEYS = {column_key(name) for pair in _TEXT_PAIRS for name in pair}
_MOST_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Columns:
    """The columns that the user chose, each by its name or by its number, counted from 1."""

    text: str | None = None
    text_pair: str | None = None
    label: str | None = None


@dataclass(frozen=True)
class ColumnFinder:
    """Finds the user's columns, or else the usual ones. Its messages leave it to the caller to say where."""

    chosen: Columns
    pairs: bool | None

    @property
    def header_is_optional(self) -> bool:
        given = [name for name in (self.chosen.text, self.chosen.text_pair, self.chosen.label) if name]
        return bool(self.chosen.text) and all(map(_is_number, given))

    def is_header(self, names: Sequence[str]) -> bool:
        """Whether a row names a text column. One is enough, so that a message can say which other is missing."""
        given = [name for name in (self.chosen.text, self.chosen.text_pair, self.chosen.label) if name]
        keys = [column_key(name) for name in names]
        if self.header_is_optional:
            # Any other cell of a row of data might happen to say "text".
            position = int(given[0]) - 1
            return 0 <= position < len(keys) and keys[position] in _KNOWN_TEXT_KEYS
        wanted = {column_key(name) for name in given if not _is_number(name)}
        return any(key in wanted or (key in _KNOWN_TEXT_KEYS and not self.chosen.text) for key in keys)

    def texts(self, names: Sequence[str]) -> list[str]:
        """The one or two text columns, spelled as in `names`."""
        if self.pairs is False and self.chosen.text_pair:
            raise InputError("The text pair column option was given, but this task takes one text a row.")
        text = self.chosen.text and _chosen_column(self.chosen.text, names, "text")
        text_pair = self.chosen.text_pair and _chosen_column(self.chosen.text_pair, names, "text pair")
        if text and text == text_pair:
            raise InputError(f"The text column and the text pair column are both {text!r}.")
        if text and text_pair:
            return [text, text_pair]
        if self.pairs is not False and (pair := _usual_pair(names, text, text_pair)):
            return pair
        if self.pairs or text_pair:
            raise InputError(_not_found("two text columns", "the text column and text pair column options", names))
        if single := text or _usual_single(names):
            return [single]
        options = "the text column option" + (" (for pairs, the text pair column too)" if self.pairs is None else "")
        raise InputError(_not_found("text column", options, names))

    def label(self, names: Sequence[str], texts: Sequence[str]) -> str | None:
        if not self.chosen.label:
            # In a file that we wrote, "label" and "score" are a model's answer.
            is_scored = "label" in names and "score" in names and any(n.startswith(("scores", "score_")) for n in names)
            usual = [f"input_{name}" if is_scored and name in ("label", "score") else name for name in _LABELS]
            return next((found for name in usual if (found := find_column(name, names)) and found not in texts), None)
        label = _chosen_column(self.chosen.label, names, "label")
        if label in texts:
            raise InputError(f"The column {label!r} cannot be both a text and the label.")
        return label


def find_column(name: str, names: Sequence[str]) -> str | None:
    """The column that has this name, in whatever case and spacing."""
    key = column_key(name)
    matches = [found for found in names if column_key(found) == key]
    if len(matches) > 1:
        raise InputError(f"The columns {listed(matches)} have the same name. Rename one, or choose by number.")
    return matches[0] if matches else None


def _is_number(name: str) -> bool:
    return name.isascii() and name.isdecimal()


def _chosen_column(name: str, names: Sequence[str], role: str) -> str:
    if _is_number(name) and name not in names:
        if not 1 <= int(name) <= len(names):
            raise InputError(f"The {role} column is given as {name}, but the columns go from 1 to {len(names)}.")
        return names[int(name) - 1]
    if found := name if name in names else find_column(name, names):
        return found
    hint = suggest(name, [known for known in names if known.isprintable()])
    raise InputError(f"The {role} column {name!r} is not among the columns {listed(names)}.{hint}")


def _usual_pair(names: Sequence[str], text: str | None, text_pair: str | None) -> list[str] | None:
    """A pair of known names. If the user chose one side, its known partner."""
    keys = set(map(column_key, names))
    pairs = []
    for first, second in _TEXT_PAIRS:
        sides = [(first, text), (second, text_pair)]
        # Our own two names go with any partner.
        is_ours = (first, second) == _TEXT_PAIRS[0]
        if all(
            is_ours or column_key(chosen) == column_key(usual) if chosen else column_key(usual) in keys
            for usual, chosen in sides
        ):
            pair = [chosen or find_column(usual, names) or usual for usual, chosen in sides]
            if pair[0] != pair[1]:
                if is_ours:
                    return pair
                pairs.append(pair)
    if len(pairs) > 1:
        options = " or ".join(f"{first!r} and {second!r}" for first, second in pairs)
        raise InputError(f"The texts could be {options}. Choose with the text column and text pair column options.")
    return pairs[0] if pairs else None


def _usual_single(names: Sequence[str]) -> str | None:
    found = [column for name in _SINGLE_TEXTS if (column := find_column(name, names))]
    if len(found) > 1 and column_key(found[0]) != "text":
        raise InputError(f"The text could be any of {listed(found)}. Choose with the text column option.")
    return found[0] if found else None


def _not_found(what: str, options: str, names: Sequence[str]) -> str:
    return (
        f"Found no {what} with a usual name among {listed(names)}. Choose with {options}: "
        "by name or, if the file has no header, by number, counting from 1."
    )


def listed(names: Sequence[str]) -> str:
    shown = [repr(name if len(name) <= 30 else f"{name[:27]}...") for name in names[:_MOST_NAMES_SHOWN]]
    rest = len(names) - len(shown)
    return ", ".join(shown) + (f" and {rest} more" if rest else "") or "(none)"
