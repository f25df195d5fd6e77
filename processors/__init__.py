"""Turn annotations into tensors. Only `FrameProcessor` is public."""

from typing import TYPE_CHECKING

from modeling_frames.lazy_names import lazy_names

if TYPE_CHECKING:
    from processors.processing_frames import FrameProcessor as FrameProcessor

__all__, __getattr__ = lazy_names(__name__, {"processors.processing_frames": ["FrameProcessor"]})
