"""Annotations into tensors. `FrameProcessor` is public, and so are the names of `frame_parsing`."""

from typing import TYPE_CHECKING

import frame_parsing
from modeling_frames.lazy_names import lazy_names

if TYPE_CHECKING:
    from frame_parsing import *  # noqa: F403
    from processors.processing_frames import FrameProcessor as FrameProcessor

__all__, __getattr__ = lazy_names(
    __name__, {"frame_parsing": frame_parsing.__all__, "processors.processing_frames": ["FrameProcessor"]}
)
