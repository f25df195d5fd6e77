"""The tensor operations that the parser makes for one batch, and those among them that wait for the device.

A GPU pays for each call, however small, so the counts should not grow with the number or length of the sentences.
They are counted on the CPU, with a GPU's batch sizes.

python -m benchmarks.speed.device_calls
"""

from collections import Counter
from typing import Any
from unittest.mock import patch

from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.measuring import print_table
from frame_parsing.decoding import parser_decoding, window_encoder
from framesem import FrameParser

CLAUSE = "the farmer sold a horse to his neighbour in May"
WAITING = {"item", "tolist", "cpu", "numpy", "__bool__", "__int__", "nonzero", "unique", "equal"}


class Operations(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()
        self.count = 0

    def __torch_dispatch__(self, function: Any, _: Any, arguments: Any = (), options: Any = None) -> Any:
        # Padding copies each sequence by itself.
        self.count += len(arguments[0]) if "pad_sequence" in function.name() else not function.is_view
        return function(*arguments, **options or {})


class Waits(TorchFunctionMode):
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def __torch_function__(self, function: Any, _: Any, arguments: Any = (), options: Any = None) -> Any:
        self.counts[function.__name__] += function.__name__ in WAITING
        return function(*arguments, **options or {})


def count_calls(parser: FrameParser, texts: list[str]) -> tuple[int, int]:
    """Return the operations and the waits that parsing these sentences takes."""
    words, positions = window_encoder._BATCH_WORDS, parser_decoding._SPAN_POSITIONS
    with (
        patch.dict(words, cpu=words["cuda"]),
        patch.dict(positions, cpu=positions["cuda"]),
        Waits() as waits,
        Operations() as operations,
    ):
        parser.parse(texts, layers=("frames", "syntax", "events"), sentence_per_line=True)
    return operations.count, waits.counts.total()


def main() -> None:
    parser = FrameParser.from_pretrained(device="cpu")
    shapes = (4, 1), (4, 8), (128, 1)
    batches = [[" and ".join([CLAUSE] * clauses)] * sentences for sentences, clauses in shapes]
    rows = [(len(texts), len(texts[0].split()), *count_calls(parser, texts)) for texts in batches]
    print_table(["Sentences", "Words in each", "Operations", "Waits"], rows)


if __name__ == "__main__":
    main()
