"""Example inputs for the cards, the server and the demo. They are ours, so no training row is ever published."""

from collections.abc import Mapping
from typing import Any

TEXTS = ["The farmer sold a horse to his neighbour.", "She left the office because she felt ill."]
NEWS = [
    "The mayor refused to sign the bill on Monday. It may be vetoed by the council.",
    "Acme bought a mill in Leeds and hired its staff. Its rival sold two shops.",
]
PAIRS = [
    {"text": "A man is playing a guitar.", "text_pair": "Someone is making music."},
    {"text": "The dog chased the man.", "text_pair": "The man chased the dog."},
]
QUESTIONS: list[dict[str, Any]] = [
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
_UPDATE = (
    "In March the bakery bought a flour mill for £7.5 million. Its Carlisle site makes all the gluten-free bread. "
    "Helen has run the finance team for eleven years. She will retire in June. "
    "The board will not pay a dividend this year. The Carlisle site will close for three weeks in August."
)
CLAIMS = [
    {"source": _UPDATE, "claim": "Helen is retiring in June. The mill cost £5.7 million."},
    {"source": _UPDATE, "claim": "A flour mill bought the bakery in March."},
    {"source": _UPDATE, "claim": "The site that makes the gluten-free bread will shut in August."},
]


def pairs_or_texts(config: Mapping[str, Any]) -> list[list[Any]]:
    """Return examples of each shape of input that a matcher with this config takes."""
    takes_pairs = config.get("takes_pairs")
    return [PAIRS, TEXTS] if takes_pairs is None else [PAIRS if takes_pairs else TEXTS]
