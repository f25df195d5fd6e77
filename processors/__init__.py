"""Text into annotations, and annotations into tensors. Only the names here are public."""

from processors.annotation import Annotation, Element, Frame, Word
from processors.annotation_files import read_annotations, write_annotations
from processors.frame_parser import FrameParser
from processors.processing_frames import FrameProcessor

__all__ = [
    "Annotation",
    "Element",
    "Frame",
    "FrameParser",
    "FrameProcessor",
    "Word",
    "read_annotations",
    "write_annotations",
]
