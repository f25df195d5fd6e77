"""Draw what `lookup` found as plain text for a terminal."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from frame_parsing.drawing.drawing_text import MIN_WIDTH, table_lines, wrap

_Meaning = Mapping[str, Any]

_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?]) (?=[A-Z])")
_MOST_DEFINITIONS = 10


def draw_meanings(found: Mapping[str, Any], width: int = 100) -> str:
    """Draw one frame or roleset in full, or several in a line or two each."""
    width, frames, rolesets = max(width, MIN_WIDTH), found["frames"], found["rolesets"]
    if len(frames) + len(rolesets) == 1:
        blocks = [*(b for f in frames for b in _frame(f, width)), *(b for r in rolesets for b in _roleset(r, width))]
    else:
        blocks = [
            _titled("Frames", [(frame["frame"], _first_sentence(frame["definition"])) for frame in frames], width),
            _titled("Rolesets", [(roleset["roleset"], _in_a_line(roleset)) for roleset in rolesets], width),
        ]
    blocks += _role(found["roles"], width)
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _frame(frame: _Meaning, width: int) -> Iterator[list[str]]:
    yield [f"Frame {frame['frame']}", *_table([[frame["definition"]]], width)]
    for title, is_core in (("Core roles", True), ("Other roles", False)):
        roles = (role for role in frame["roles"] if role["core_type"].startswith("Core") == is_core)
        yield _titled(title, [(role["role"], role["definition"]) for role in roles], width)
    yield _listed("Words", frame["lexical_units"], width)
    yield _listed("Perspectives and children", frame["related"], width)


def _roleset(roleset: _Meaning, width: int) -> Iterator[list[str]]:
    yield wrap(f"Roleset {roleset['roleset']}: {roleset['definition']}", width)
    rows = [
        (role["label"], role["name"], ", ".join(map(".".join, role["elements"].items()))) for role in roleset["roles"]
    ]
    yield _titled("Roles", rows, width)
    yield _listed("Words", roleset["lemmas"], width)
    yield _listed("Frames", roleset["frames"], width)


def _role(roles: Sequence[_Meaning], width: int) -> Iterator[list[str]]:
    """Yield a role's commonest definitions. Each frame defines its roles anew, and hundreds have a Time."""
    if not roles:
        return
    frames_of = defaultdict(list)
    for role in sorted(roles, key=lambda role: role["frame"] or ""):
        frames_of[role["definition"] or "(FrameNet gives no definition.)"].append(role["frame"] or "PropBank")
    shown = sorted(frames_of.items(), key=lambda entry: -len(entry[1]))[:_MOST_DEFINITIONS]
    rows = [(frames[0] + f" (+{len(frames) - 1})" * (len(frames) > 1), definition) for definition, frames in shown]
    name = roles[0]["role"]
    yield _titled(f"Role {name}" + f", in {len(roles)} frames" * (len(roles) > 1), rows, width)
    if len(shown) < len(frames_of):
        yield wrap(
            f"These are {len(shown)} of its definitions. For one frame's, look up {shown[0][1][0]}.{name}.", width
        )


def _in_a_line(roleset: _Meaning) -> str:
    roles = "; ".join(f"{role['label']} {role['name']}" for role in roleset["roles"])
    return roleset["definition"] + (f" ({roles})" if roles else "")


def _first_sentence(text: str) -> str:
    return _AFTER_A_SENTENCE.split(text, maxsplit=1)[0]


def _listed(title: str, names: Sequence[str], width: int) -> list[str]:
    return _titled(title, [[", ".join(names)]] if names else [], width)


def _titled(title: str, rows: Sequence[Sequence[str]], width: int) -> list[str]:
    return [title, *_table(rows, width)] if rows else []


def _table(rows: Iterable[Sequence[str]], width: int) -> list[str]:
    return table_lines([[(0, cell) for cell in row] for row in rows], width)
