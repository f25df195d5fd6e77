"""Turns an event into a `Frame`, so that the same code draws both."""

import re

from frame_parsing.records import Argument, Element, Event, Frame, make_element, make_frame

# The event's name says these, and `agent` and `patient` stand for a relative pronoun.
_SAID_ELSEWHERE = re.compile(r"ARGM-(NEG|MOD)|R-")
# A roleset may describe a role at length: "thing sold, commodity (also services)".
_AFTER_THE_GIST = re.compile(r"(?<=\w)\s*[,;:(/].*")
_LONGEST_NAME = 24
# For an argument that its roleset does not describe. The tooltip has its label, such as ARG2.
_UNNAMED = "other"


def event_as_frame(event: Event, text: str) -> Frame:
    """Return a frame named after the roleset. Its roles are the agent, the patient and the other arguments."""
    others = [argument for argument in event.arguments if not _SAID_ELSEWHERE.match(argument.label)]
    elements = []
    for plain_name, span in (("agent", event.agent_span), ("patient", event.patient_span)):
        if span and (found := next((a for a in others if a.start < span[1] and span[0] < a.end), None)):
            others.remove(found)
            name = f"{plain_name}: {_short_name(found)}"
            elements.append(_element(text, found, plain_name if _short_name(found) in (plain_name, _UNNAMED) else name))
        elif span:
            elements.append(make_element(text, plain_name, [span]))
    elements += (_element(text, argument, _short_name(argument)) for argument in others)
    marks = ", ".join(filter(None, ["negated" * event.negated, event.modal]))
    name = (event.roleset or event.lemma) + (f" ({marks})" if marks else "")
    return make_frame(text, name, event.target, elements, lexical_unit=event.frame, score=event.score)


def _element(text: str, argument: Argument, name: str) -> Element:
    details = ", ".join(filter(None, [argument.label, argument.name]))
    return make_element(text, name, argument.spans, score=argument.score, core_type=details)


def _short_name(argument: Argument) -> str:
    name = _AFTER_THE_GIST.sub("", (argument.name or "").lower() or _UNNAMED)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1].rstrip()}…"
