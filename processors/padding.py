"""Pad ragged features into rectangular arrays."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np


def pad_nested(rows: Sequence[Any], value: int = 0) -> np.ndarray:
    """Pad lists of lists, of any depth, at the end of every dimension."""
    if not len(rows) or not hasattr(rows[0], "__len__") or getattr(rows[0], "ndim", None) == 0:
        return np.asarray(rows) if len(rows) else np.zeros(0, np.int64)
    with suppress(ValueError):  # They are ragged.
        # `datasets` gives ragged rows as arrays of objects.
        if (whole := np.asarray(rows)).size and whole.dtype != object:
            return whole
    parts = [pad_nested(row, value) for row in rows]
    padded = np.full((len(parts), *map(max, zip(*(part.shape for part in parts), strict=True))), value, parts[0].dtype)
    for place, part in zip(padded, parts, strict=True):
        place[tuple(map(slice, part.shape))] = part
    return padded
