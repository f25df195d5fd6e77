"""Text into annotations, and annotations into tensors. Only the names here are public."""

from typing import TYPE_CHECKING

from modeling_frames.lazy_names import lazy_names

if TYPE_CHECKING:
    from processors.annotation import Annotation as Annotation
    from processors.annotation import Element as Element
    from processors.annotation import Frame as Frame
    from processors.annotation import Word as Word
    from processors.annotation_files import read_annotations as read_annotations
    from processors.annotation_files import write_annotations as write_annotations
    from processors.frame_parser import FrameParser as FrameParser
    from processors.processing_frames import FrameProcessor as FrameProcessor

__all__, __getattr__ = lazy_names(
    __name__,
    {
        "processors.annotation": ["Annotation", "Element", "Frame", "Word"],
        "processors.annotation_files": ["read_annotations", "write_annotations"],
        "processors.frame_parser": ["FrameParser"],
        "processors.processing_frames": ["FrameProcessor"],
    },
)
