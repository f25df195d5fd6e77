"""Parses text into annotations. Only the names here are public."""

from typing import TYPE_CHECKING

from modeling_frames.lazy_names import lazy_names

if TYPE_CHECKING:
    from frame_parsing.annotation.annotation import Annotation as Annotation
    from frame_parsing.formats.annotation_files import read_annotations as read_annotations
    from frame_parsing.formats.annotation_files import write_annotations as write_annotations
    from frame_parsing.frame_parser import FrameParser as FrameParser
    from frame_parsing.records import Argument as Argument
    from frame_parsing.records import Element as Element
    from frame_parsing.records import Entity as Entity
    from frame_parsing.records import Event as Event
    from frame_parsing.records import Frame as Frame
    from frame_parsing.records import Word as Word

__all__, __getattr__ = lazy_names(
    __name__,
    {
        "frame_parsing.annotation.annotation": ["Annotation"],
        "frame_parsing.formats.annotation_files": ["read_annotations", "write_annotations"],
        "frame_parsing.frame_parser": ["FrameParser"],
        "frame_parsing.records": ["Argument", "Element", "Entity", "Event", "Frame", "Word"],
    },
)
