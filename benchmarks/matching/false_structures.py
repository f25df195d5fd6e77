"""Controls for FMSR: features whose frame labels, or whose spans, are false."""

import random
from typing import Any

Row = dict[str, Any]


def shuffled_labels(rows: list[Row], chance: random.Random) -> list[Row]:
    """The true spans, each with the label of another frame, or of another role, from anywhere in the set."""
    structures = [ids for row in rows for side in row["structures"] for ids in side if ids[0]]
    frames, roles = [ids[0] for ids in structures], [role for ids in structures for role in ids[1:]]
    chance.shuffle(frames)
    chance.shuffle(roles)

    def relabelled(ids: list[int]) -> list[int]:
        return [frames.pop(), *(roles.pop() for _ in ids[1:])] if ids[0] else ids

    return [row | {"structures": [list(map(relabelled, side)) for side in row["structures"]]} for row in rows]


def random_spans(rows: list[Row], chance: random.Random, special_ids: list[int]) -> list[Row]:
    """The true labels, each on a span of the true length, anywhere in its own text."""

    def moved(span: list[int], text: range) -> list[int]:
        length = min(span[1] - span[0], len(text))
        start = chance.randint(text.start, text.stop - length)
        return [start, start + length]

    def spoiled(row: Row) -> Row:
        sides = zip(row["structure_tokens"], token_ranges(row["input_ids"], special_ids), strict=True)
        return row | {"structure_tokens": [[[moved(s, text) for s in spans] for spans in side] for side, text in sides]}

    return list(map(spoiled, rows))


def token_ranges(ids: list[int], special_ids: list[int]) -> tuple[range, range]:
    """Where each text of a pair lies between the tokenizer's own tokens."""
    own = [place for place, token in enumerate(ids) if token in special_ids]
    return range(own[0] + 1, own[1]), range(own[-2] + 1, own[-1])
