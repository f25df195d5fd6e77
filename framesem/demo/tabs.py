"""Each tab's boxes and examples, and how their texts become an input of its job."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from framesem.demo import examples, results
from framesem.demo.results import MOST_DRAWN_CHARACTERS
from framesem.jobs.job import AnyJob
from modeling_frames.errors import InputError

MOST_CHARACTERS = 30_000


@dataclass(frozen=True)
class TextBox:
    """A box for one field of a job's input; or for the whole input, if that is a text and `key` is empty."""

    key: str
    label: str
    lines: int = 1
    most_characters: int = MOST_DRAWN_CHARACTERS
    most_items: int = 0  # If it has one, the field is a list, with an item on each line.
    is_optional: bool = False

    def read(self, text: str | None) -> str | list[str] | None:
        name = self.label.partition(",")[0].lower()
        if not text or not text.strip():
            if self.is_optional:
                return None
            raise InputError(f"The {'list of ' * bool(self.most_items)}{name} is empty.")
        if len(text) > self.most_characters:
            raise InputError(f"The {name} is too long: this page takes {self.most_characters:,} characters.")
        if not self.most_items:
            return text
        items = [line.strip() for line in text.splitlines() if line.strip()]
        if not 2 <= len(items) <= self.most_items:
            raise InputError(f"Give from 2 to {self.most_items} {name}, each on a line of its own.")
        return items


@dataclass(frozen=True)
class Tab:
    rows: list[list[TextBox]]
    examples: Mapping[str, list[str]]  # by name, a text for each box
    show: Callable[[AnyJob, Any, Any], str] = results.show_json  # of the job, its input and its result
    options: dict[str, Any] = field(default_factory=dict)  # where the page's defaults differ from the job's
    other_models: tuple[str, ...] = ()  # bundled ones to choose from

    def input_of(self, texts: Sequence[str | None]) -> Any:
        boxes = [box for row in self.rows for box in row]
        read = {box.key: value for box, text in zip(boxes, texts, strict=True) if (value := box.read(text))}
        # A model of single texts takes a string.
        return next(iter(read.values())) if read.keys() <= {"", "text"} else read


_TABS = {
    "parse": Tab([[TextBox("", "Text", 2)]], examples.PARSE, results.show_annotation),
    "events": Tab(
        [
            [TextBox("text", "Text", 3, MOST_CHARACTERS)],
            [TextBox("date", "Date, if the text has one", is_optional=True)],
        ],
        examples.EVENTS,
        results.show_events,
    ),
    "match": Tab(
        [[TextBox("text", "First text"), TextBox("text_pair", "Second text", is_optional=True)]],
        examples.MATCH,
        results.show_match,
        {"explain": True},
        ("fmsr-nli", "fmsr-same", "fmsr-qqp"),
    ),
    "check": Tab(
        [
            [TextBox("source", "Source", 5, MOST_CHARACTERS)],
            [TextBox("claim", "Claim"), TextBox("question", "Question, if it answers one", is_optional=True)],
        ],
        examples.CHECK,
        results.show_verdict,
    ),
    "dedupe": Tab(
        [[TextBox("texts", "Texts, one on each line", 5, MOST_CHARACTERS, most_items=50)]],
        examples.DEDUPE,
        results.show_groups,
    ),
    "answer": Tab(
        [
            [TextBox("passage", "Passage", 3, MOST_CHARACTERS)],
            [TextBox("question", "Question"), TextBox("choices", "Options, one on each line", 3, most_items=26)],
        ],
        examples.ANSWER,
        results.show_answer,
        {"explain": True},
    ),
}


def tab_for(job: AnyJob) -> Tab:
    """Return a job's own tab. Any other job gets a box for each text of its example, and its result as JSON."""
    example = job.example if isinstance(job.example, Mapping) else {"": job.example}
    rows = [[TextBox(key, key.capitalize() or "Text")] for key in example]
    return _TABS.get(job.name) or Tab(rows, {"An example": list(example.values())})
