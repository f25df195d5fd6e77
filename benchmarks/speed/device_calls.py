"""The tensor operations that a model makes for one batch, and those among them that wait for the device.

A GPU pays for each call, however small, so the counts should not grow with the number or length of the sentences.
They are counted on the CPU, with a GPU's batch sizes.

python -m benchmarks.speed.device_calls
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.measuring import print_table
from frame_parsing.decoding import parser_decoding, window_encoder
from framesem import FrameParser, load_pipeline

CLAUSE = "the farmer sold a horse to his neighbour in May"
SHAPES = (4, 1), (4, 8), (64, 1)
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


def count_calls(run: Callable[[], object]) -> tuple[int, int]:
    """Return the operations and the waits of a call."""
    words, positions = window_encoder._BATCH_WORDS, parser_decoding._SPAN_POSITIONS
    with (
        patch.dict(words, cpu=words["cuda"]),
        patch.dict(positions, cpu=positions["cuda"]),
        Waits() as waits,
        Operations() as operations,
    ):
        run()
    return operations.count, waits.counts.total()


def parse(parser: FrameParser, texts: list[str]) -> object:
    return parser.parse(texts, layers=("frames", "syntax", "events"), sentence_per_line=True)


def match(pipeline: Any, texts: list[str]) -> object:
    return pipeline([{"text": text, "text_pair": f"{text} again"} for text in texts], batch_size=len(texts))


def answer(pipeline: Any, texts: list[str]) -> object:
    asked = {"question": "What did the farmer sell?", "choices": ["a horse", "a cow"]}
    return pipeline([{"passage": text, **asked} for text in texts], batch_size=len(texts))


def device_part(name: str) -> Any:
    """Return a pipeline without its last step, which transformers runs on the CPU whatever the device."""
    pipeline: Any = load_pipeline(name, device="cpu")
    pipeline.postprocess = lambda *_, **__: {}
    return pipeline


def main() -> None:
    rows = []
    for name, run in {"parser": parse, "fmsr-nli": match, "fmsr-qqp": match, "ssmrc-mctest": answer}.items():
        model = FrameParser.from_pretrained(device="cpu") if run is parse else device_part(name)
        for count, clauses in SHAPES:
            # No two texts are equal, or the second would not be parsed.
            texts = [f"{' and '.join([CLAUSE] * clauses)} {1800 + count + row}" for row in range(count)]
            rows.append((name, count, len(texts[0].split()), *count_calls(partial(run, model, texts))))
    print_table(["Model", "Texts", "Words in each", "Operations", "Waits"], rows)


if __name__ == "__main__":
    main()
