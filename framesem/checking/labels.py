"""The labels of `check` and of its model. This imports nothing slow."""

from collections.abc import Mapping
from typing import Any

DEFAULT_MODEL = "checker"
SUPPORTED, CONTRADICTED, NOT_FOUND, NO_CLAIM = "supported", "contradicted", "not_found", "no_claim"
LABELS = (SUPPORTED, CONTRADICTED, NOT_FOUND, NO_CLAIM)


def is_checker(config: Mapping[str, Any]) -> bool:
    """Whether a config is that of a model that was trained for `check`."""
    return tuple(config.get("id2label", {}).values()) == LABELS
