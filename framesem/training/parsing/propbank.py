"""Reading PropBank: the frame files, with their rolesets and examples, and sentences with their predicates."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import LIST, read_field, read_span
from frame_parsing.formats.annotation_files import read_record, read_records
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Alias, NumberedRole, Roleset, Rolesets
from frame_parsing.records import Event, Span, make_argument, spanned_text
from framesem.training.parsing.frame_links import with_better_links
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

_EXAMPLE = re.compile(rb"<example\b.*?</example>", re.DOTALL)
_RENAMED = {"ARGM-PNC": "ARGM-PRP", "ARG1-DSP": "ARG1", "C-ARG1-DSP": "C-ARG1"}
_LIGHT_VERB = ".LV"


def read_events(files: Iterable[str | Path]) -> list[Annotation]:
    """Read annotations, or the records of benchmarks/README.md, which have "predicates"."""
    return [annotation for file in files for annotation in read_records(file, _read_sentence)]


def read_frame_files(folder: str | Path, lexicon: Lexicon) -> tuple[list[Roleset], list[Annotation]]:
    """Return the rolesets, linked to the lexicon's frames and elements, and their examples."""
    if not (files := sorted(Path(folder).glob("*.xml"))):
        raise InputError(f"{folder} holds no XML files. Give the folder `frames` of propbank-frames.")
    rolesets = {}
    examples: list[Annotation] = []
    for element in (roleset for file in files for roleset in _parse(file).iter("roleset")):
        roleset = with_better_links(_read_roleset(element, lexicon), lexicon)
        rolesets[roleset.name] = roleset
        examples += filter(None, (_read_example(example, roleset) for example in element.iter("example")))
    return list(rolesets.values()), examples


def with_light_verbs(rolesets: list[Roleset], annotations: Iterable[Annotation]) -> Rolesets:
    """Add the light-verb rolesets, such as have.LV, that the corpus uses and the frame files lack."""
    used = {event.roleset or "" for annotation in annotations for event in annotation.events}
    missing = sorted(name for name in used - {roleset.name for roleset in rolesets} if name.endswith(_LIGHT_VERB))
    light = [Roleset(name, "light verb", [Alias(name.removesuffix(_LIGHT_VERB), "v")], [], []) for name in missing]
    return Rolesets.of(rolesets + light)


def _parse(file: Path) -> Element:
    try:
        return ElementTree.parse(file).getroot()
    except ElementTree.ParseError as error:
        # Release 3.4 has slips in the examples of "check" and "rend".
        logger.warning("Leaving out the examples of %s: %s", file.name, error)
    try:
        return ElementTree.fromstring(_EXAMPLE.sub(b"", file.read_bytes()))
    except ElementTree.ParseError as error:
        raise InputError(f"{file} is not valid XML: {error}.") from None


def _read_roleset(element: Element, lexicon: Lexicon) -> Roleset:
    aliases = [Alias(_text(alias).lower().replace("_", " "), alias.get("pos", "v")) for alias in element.iter("alias")]
    links = [*_links(element, "lexlink", "FrameNet"), *_links(element, "rolelink", "FrameNet")]
    roles = [_read_role(role, lexicon) for role in element.iter("role") if role.get("n", "").isdigit()]
    return Roleset(
        element.attrib["id"],
        " ".join(element.get("name", "").split()),
        [alias for alias in dict.fromkeys(aliases) if alias.lemma],
        [frame for frame in dict.fromkeys(link.get("class", "") for link in links) if frame in lexicon.frame_ids],
        roles,
    )


def _read_role(role: Element, lexicon: Lexicon) -> NumberedRole:
    elements: dict[str, str] = {}
    for link in _links(role, "rolelink", "FrameNet"):
        if (frame := link.get("class", "")) in lexicon.frame_ids:
            for element in (lexicon.roles[i].name for i in lexicon.roles_of_frame[lexicon.frame_ids[frame]]):
                if element.lower() == _text(link).lower():
                    elements.setdefault(frame, element)
    thematic_role = next((_text(link).lower().replace("-", "_") for link in _links(role, "rolelink", "VerbNet")), "")
    description = " ".join(role.get("descr", "").split())
    return NumberedRole(f"ARG{role.get('n')}", description, role.get("f", "").strip().upper(), thematic_role, elements)


def _links(element: Element, tag: str, resource: str) -> Iterator[Element]:
    return (link for link in element.iter(tag) if link.get("resource") == resource)


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join((element.text or "").split())


def _read_example(example: Element, roleset: Roleset) -> Annotation | None:
    """Read a roleset's example. Return None if its offsets do not match its words."""
    tokens = _text(example.find("text")).split()
    text, starts = " ".join(tokens), [0, *accumulate(len(token) + 1 for token in tokens)]

    def span(first: str, last: str) -> Span | None:
        fits = first.isdigit() and last.isdigit() and int(first) <= int(last) < len(tokens)
        return (starts[int(first)], starts[int(last) + 1] - 1) if fits else None

    places = [span(place, place) for rel in example.iter("rel") for place in rel.get("relloc", "").split()]
    # Some take in the "to" of an infinitive, or an auxiliary.
    openings = tuple(alias.lemma[:2] for alias in roleset.aliases)
    words = sorted(filter(None, places))
    target = [word for word in words if text[slice(*word)].lower().startswith(openings)] or words
    arguments = []
    for argument in example.iter("arg"):
        found = span(argument.get("start", ""), argument.get("end", ""))
        if not found or text[slice(*found)] != _text(argument):
            return None
        arguments.append((argument.get("type", ""), found))
    return _sentence(text, [_event(text, target[0], roleset.name, None, arguments)]) if target else None


def _read_sentence(record: Any) -> Annotation:
    if not (isinstance(record, dict) and "predicates" in record):
        return read_record(record)
    text, events = read_field(record, "text", str), []
    for predicate in read_field(record, "predicates", LIST):
        word = read_span([read_field(predicate, key, int) for key in ("start", "end")], text, "predicate")
        listed = read_field(predicate, "arguments", LIST)
        arguments = [(label, read_span(span, text, "argument")) for label, *span in listed]
        roleset, pos = (read_field(predicate, key, str) for key in ("roleset", "pos"))
        events.append(_event(text, word, roleset, pos, arguments))
    return _sentence(text, events)


def _sentence(text: str, events: list[Event]) -> Annotation:
    return Annotation(text, ((0, len(text)),), events=tuple(events), layers=("events",))


def _event(text: str, word: Span, roleset: str, pos: str | None, arguments: list[tuple[str, Span]]) -> Event:
    """Build an event. A continuation, such as C-ARG1, becomes a piece of the argument before it."""
    fillers: list[tuple[str, list[Span]]] = [("V", [word])]
    for label, span in sorted(arguments, key=lambda argument: argument[1]):
        label = _RENAMED.get(label, label)
        if continued := [spans for name, spans in fillers if f"C-{name}" == label]:
            continued[-1].append(span)
        else:
            fillers.append((label.removeprefix("C-"), [span]))
    target = tuple(sorted(fillers[0][1]))
    found = tuple(make_argument(text, label, spans) for label, spans in fillers[1:])
    return Event(target, spanned_text(text, target), roleset.rpartition(".")[0], roleset, pos, arguments=found)
