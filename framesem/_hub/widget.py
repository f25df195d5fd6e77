"""Examples for the Hub's widget, with what the model answers. They are ours, so no training row is ever published."""

from typing import Any

TEXTS = ["The farmer sold a horse to his neighbour.", "She left the office because she felt ill."]
PAIRS = [
    {"text": "A man is playing a guitar.", "text_pair": "Someone is making music."},
    {"text": "The dog chased the man.", "text_pair": "The man chased the dog."},
]
QUESTIONS = [
    {
        "passage": "Ann baked a cake for her brother. While it cooled, Tom washed the car.",
        "question": "What did Ann make?",
        "choices": ["a car", "a cake", "some soup"],
    },
    {
        "passage": "Mia lent Leo her bicycle, since his had a flat tyre. She took the bus to school.",
        "question": "How did Leo get to school?",
        "choices": ["by bus", "on foot", "by bicycle"],
    },
]


def example_inputs(pipeline: Any) -> list[Any]:
    if pipeline.task == "multiple-choice":
        return QUESTIONS
    return PAIRS if pipeline.task == "text-classification" and pipeline.model.config.takes_pairs is not False else TEXTS


def widget(pipeline: Any) -> list[dict[str, Any]]:
    return [_shown(example) | {"output": _output(pipeline, example)} for example in example_inputs(pipeline)]


def _shown(example: Any) -> dict[str, Any]:
    """The widget has one box, for "text"."""
    if isinstance(example, str):
        return {"text": example}
    if "text_pair" in example:
        return {"example_title": " / ".join(example.values()), **example}
    return {"example_title": example["question"], "text": f"{example['passage']} {example['question']}", **example}


def _output(pipeline: Any, example: Any) -> Any:
    if pipeline.task == "frame-parsing":
        return {"text": "; ".join(map(_in_one_line, pipeline(example)["frames"]))}
    ranked = pipeline([example], top_k=None)[0]
    return [{"label": row.get("label", row.get("answer")), "score": round(row["score"], 3)} for row in ranked]


def _in_one_line(frame: dict[str, Any]) -> str:
    roles = ", ".join(f"{element['role']}: {element['text']}" for element in frame["elements"])
    return f"{frame['frame']}({roles})"
