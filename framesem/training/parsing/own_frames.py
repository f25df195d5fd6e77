"""Learning a user's own frames from a few examples."""

import re
from collections.abc import Iterable, Iterator, Sequence

import torch

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.own_lexicon import Entry, plain_name, spelled_words
from frame_parsing.records import make_element, make_frame
from modeling_frames.errors import InputError, located

_MARK = re.compile(r"\[\s*(?P<role>[^:\[\]]+?)\s*:\s*(?P<filler>[^\[\]]+?)\s*\]")
_TARGET = re.compile(r"\*([^*]+)\*")


def marked_examples(entries: Sequence[Entry], lexicon: Lexicon) -> Iterator[Annotation]:
    """Yield the examples of a lexicon's file, which are written as "[Party: Acme] *ended* [Contract: the lease]"."""
    names = {name.lower(): name for name in lexicon.frames}
    for entry in entries:
        for where, marked in entry.examples:
            with located(where):
                if entry.is_roleset:
                    raise InputError("Only frames take examples here. Give a roleset's in --event_files.")
                yield _annotation(marked, names[entry.name.lower()], lexicon)


def _annotation(marked: str, frame: str, lexicon: Lexicon) -> Annotation:
    def offset(place: int) -> int:
        """Return where a place in `marked` is once the marks are gone."""
        hidden = sum(
            len(m[0]) - len(m["filler"]) if m.end() <= place else m.start("filler") - m.start()
            for m in marks
            if m.start() < place
        )
        return place - hidden - marked.count("*", 0, place)

    marks, frame_id = list(_MARK.finditer(marked)), lexicon.frame_id(frame)
    text = _TARGET.sub(r"\1", _MARK.sub(r"\g<filler>", marked))
    target = [(offset(word.start(1)), offset(word.end(1))) for word in _TARGET.finditer(marked)]
    if not target or re.search(r"[*\[\]]", text):
        raise InputError(f"Mark an example as in '[Party: Acme] *ended* [Contract: the lease]', not {marked!r}.")
    roles = {lexicon.roles[i].name.lower(): lexicon.roles[i].name for i in lexicon.roles_of_frame[frame_id]}
    elements = []
    for mark in marks:
        name = plain_name(mark["role"])
        role = lexicon.roles[lexicon.role_id(frame_id, roles.get(name.lower(), name))]
        elements.append(make_element(text, role.name, [(offset(mark.start("filler")), offset(mark.end("filler")))]))
    return Annotation(text, frames=(make_frame(text, frame, target, elements),))


def freeze_all_but_own_frames(parser: FrameParser) -> None:
    """Let training change only the rows of the parser's own frames and roles, so that it can forget nothing."""
    network, lexicon = parser.network.requires_grad_(False), parser.lexicon
    if not (frames := [lexicon.frame_ids[name] for name in lexicon.own_frames]):
        raise InputError("own_frames_only needs frames of your own. Give a lexicon.")
    roles = network.element_head.roles
    names = roles.names[[role for frame in frames for role in lexicon.roles_of_frame[frame]]]
    for table, rows in ((network.frame_head.frame, frames), (network.element_head.frame, frames), (roles.name, names)):
        is_own = torch.zeros(len(table.weight), 1)
        is_own[rows] = 1
        table.weight.requires_grad_().register_hook(lambda gradient, mask=is_own: gradient * mask.to(gradient))


def with_doubted_units(parser: FrameParser, annotations: Iterable[Annotation]) -> FrameParser:
    """Leave a user's word to the network, if an example shows it with a frame that the user does not list for it."""
    lexicon, doubted = parser.lexicon, set()
    for frame in (frame for annotation in annotations for frame in annotation.frames):
        spelled = lexicon.spellings.get(tuple(spelled_words(frame.target_text.lower())), [])
        units = [lexicon.units[i] for i in lexicon.units_named(frame.lexical_unit or "") or spelled]
        certain = {(lexicon.frames[unit.frame], unit.name) for unit in units if unit.is_certain}
        if frame.frame not in dict(certain):
            doubted |= certain
    if not doubted:
        return parser
    frames = [
        frame
        | {"units": [[*unit[:3], False] if (frame["name"], unit[0]) in doubted else unit for unit in frame["units"]]}
        for frame in lexicon.stored_frames
    ]
    return FrameParser(parser.network, parser.tokenizer, lexicon.with_frames(frames), parser.rolesets)
