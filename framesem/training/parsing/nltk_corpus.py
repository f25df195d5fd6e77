"""Converting NLTK's FrameNet 1.7 into files of annotations, in the standard split."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.formats.annotation_files import write_annotations
from frame_parsing.records import Frame, Span, make_element, make_frame
from modeling_frames.errors import InputError

# The split of Das and Smith (2011), as carried over to 1.7 by Swayamdipta et al. (2017).
HELD_OUT_DOCUMENTS = {
    "dev": {
        "ANC__110CYL072",
        "KBEval__MIT",
        "LUCorpus-v0.3__20000415_apw_eng-NEW",
        "LUCorpus-v0.3__ENRON-pearson-email-25jul02",
        "Miscellaneous__Hijack",
        "NTI__NorthKorea_NuclearOverview",
        "NTI__WMDNews_062606",
        "PropBank__TicketSplitting",
    },
    "test": {
        "ANC__110CYL067",
        "ANC__110CYL069",
        "ANC__112C-L013",
        "ANC__IntroHongKong",
        "ANC__StephanopoulosCrimes",
        "ANC__WhereToHongKong",
        "KBEval__Brandeis",
        "KBEval__Stanford",
        "KBEval__atm",
        "KBEval__cycorp",
        "KBEval__parc",
        "KBEval__utd-icsi",
        "LUCorpus-v0.3__20000410_nyt-NEW",
        "LUCorpus-v0.3__AFGP-2002-602187-Trans",
        "LUCorpus-v0.3__IZ-060316-01-Trans-1",
        "LUCorpus-v0.3__SNO-525",
        "LUCorpus-v0.3__enron-thread-159550",
        "LUCorpus-v0.3__sw2025-ms98-a-trans.ascii-1-NEW",
        "Miscellaneous__Hound-Ch14",
        "Miscellaneous__SadatAssassination",
        "NTI__NorthKorea_Introduction",
        "NTI__Syria_NuclearOverview",
        "PropBank__AetnaLifeAndCasualty",
    },
}
# A left-over of FrameNet's own software tests.
_TEST_FRAME = "Test35"
_PARTS = ("train", "dev", "test", "exemplars")


def framenet_files(folder: str | os.PathLike[str]) -> dict[str, Path]:
    """Return FrameNet's "train", "dev", "test" and "exemplars" files, converting them on first use.

    Only sentences with a frame are kept: the others were never annotated, and say nothing about targets.
    """
    files = {part: Path(folder, f"framenet-{part}.jsonl.gz") for part in _PARTS}
    if all(file.exists() for file in files.values()):
        return files
    Path(folder).mkdir(parents=True, exist_ok=True)
    framenet = open_framenet()
    sentences: dict[str, list[Annotation]] = defaultdict(list)
    for document in tqdm(framenet.docs_metadata(), desc="FrameNet documents", disable=None):
        name = document.filename.removesuffix(".xml")
        part = next((part for part, names in HELD_OUT_DOCUMENTS.items() if name in names), "train")
        sentences[part] += [_read_sentence(sentence) for sentence in framenet.doc(document.ID).sentence]
    held_out = {_letters(sentence.text) for sentence in sentences["dev"] + sentences["test"]}
    sentences["train"] = [sentence for sentence in sentences["train"] if _letters(sentence.text) not in held_out]
    for part, annotations in sentences.items():
        write_annotations((annotation for annotation in annotations if annotation.frames), files[part])
    # The exemplar files repeat the documents' annotations, held-out ones included.
    in_documents = held_out | {_letters(sentence.text) for sentence in sentences["train"] if sentence.frames}
    exemplars = (exemplar for exemplar in _read_exemplars(framenet) if _letters(exemplar.text) not in in_documents)
    write_annotations(exemplars, files["exemplars"])
    return files


def open_framenet() -> Any:
    """Return NLTK's reader of FrameNet 1.7."""
    from nltk.corpus import framenet

    try:
        framenet.ensure_loaded()
    except LookupError:
        raise InputError("FrameNet is not installed. Run: python -m nltk.downloader framenet_v17") from None
    return framenet


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def _read_sentence(sentence: Any) -> Annotation:
    frames: dict[tuple[str, tuple[Span, ...]], Frame] = {}
    # The first set holds parts of speech.
    for annotation_set in sentence.annotationSet[1:]:
        frame = _read_frame(sentence.text, annotation_set, annotation_set.frameName, annotation_set.luName)
        if frame and ((frame.frame, frame.target) not in frames or frame.elements):
            frames[frame.frame, frame.target] = frame
    return _annotation(sentence.text, frames.values())


def _read_exemplars(framenet: Any) -> Iterator[Annotation]:
    for unit in tqdm(framenet.lus(), desc="FrameNet exemplars", disable=None):
        if unit.status == "Problem":
            continue
        for sentence in unit.exemplars:
            frames = (_read_frame(sentence.text, found, unit.frame.name, unit.name) for found in sentence.annotationSet)
            if found := [frame for frame in frames if frame]:
                yield _annotation(sentence.text, found)
        # NLTK keeps what it has read, which comes to several gigabytes.
        unit.exemplars = unit.subCorpus = []


def _annotation(text: str, frames: Iterable[Frame]) -> Annotation:
    sentences = ((0, len(text)),) if text else ()
    return Annotation(text, sentences, frames=tuple(sorted(frames, key=lambda frame: frame.target)))


def _read_frame(text: str, annotation_set: Any, frame: str, unit: str) -> Frame | None:
    target = [span for _, span in _labels(text, annotation_set, "Target")]
    if not target or frame == _TEST_FRAME:
        return None
    pieces = defaultdict(list)
    for role, span in _labels(text, annotation_set, "FE"):
        pieces[role].append(span)
    elements = [make_element(text, role, set(spans)) for role, spans in pieces.items()]
    is_known = annotation_set.status != "UNANN"
    return make_frame(text, frame, set(target), elements, lexical_unit=unit, elements_known=is_known)


def _labels(text: str, annotation_set: Any, layer_name: str) -> Iterator[tuple[str, Span]]:
    """Yield a layer's labels of the first rank. Null instantiations have no offsets; ends are inclusive."""
    for layer in annotation_set.layer:
        if layer.name == layer_name and layer.rank == 1:
            for label in layer.label:
                if "start" in label and "end" in label and text[label.start : label.end + 1].strip():
                    yield label.name, (label.start, min(label.end + 1, len(text)))
