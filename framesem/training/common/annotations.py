"""Annotations for a training run: from the user's files, or from the parser through the disk cache."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy

import torch

from frame_parsing import Annotation, FrameParser
from frame_parsing.formats.annotation_index import AnnotationIndex
from frame_parsing.records import FRAMES_AND_SYNTAX
from framesem.models.fingerprints import parser_fingerprint
from framesem.models.stored_results import digest
from framesem.training.common.disk_cache import DiskCache


def parser_on(parser: FrameParser, device: torch.device, *, bf16: bool) -> FrameParser:
    """Return a copy of the parser on the device. The original moves to the CPU, to leave memory for training."""
    return deepcopy(parser.to("cpu")).to(device, torch.bfloat16 if bf16 else None)


def annotator(
    texts: Iterable[str],
    parser: FrameParser,
    cache: DiskCache,
    files: Sequence[str] = (),
    layers: Sequence[str] = FRAMES_AND_SYNTAX,
) -> Callable[[str], Annotation]:
    """Parse all the texts, or read the annotation `files`, and return a function that looks up a text's annotation."""
    if files:
        return AnnotationIndex.from_files(files).lookup

    def parse(missing: list[str]) -> Iterator[bytes]:
        annotations = parser.parse(missing, layers=layers)
        return (zlib.compress(json.dumps(annotation.to_dict()).encode(), 1) for annotation in annotations)

    distinct = list(dict.fromkeys(texts))
    # They stay compressed until they are used, since a large task has a million.
    results = cache.get("annotations", digest(parser_fingerprint(parser), layers), distinct, parse, size=len)
    stored = dict(zip(distinct, results, strict=True))
    return lambda text: Annotation.from_dict(json.loads(zlib.decompress(stored[text])))
