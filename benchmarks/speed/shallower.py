"""What the parser would lose with fewer layers in its encoder. Nothing bundled uses the result.

python -m benchmarks.speed.shallower framenet-dev.jsonl.gz --treebank en_ewt-ud-dev.conllu --text en_ewt-ud-train.conllu

One linear map takes the place of several layers in a row, and is fitted to their output by least squares. Those layers
go that it fits best.
"""

import argparse
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from benchmarks.measuring import print_table
from framesem import Annotation, FrameParser, read_annotations
from framesem.training.parsing.scoring import elements, f1, frames, parse_gold, score_syntax
from modeling_frames.backbones import layers_of

FEWER = (0, 2, 4, 6)
# After layer normalisation the states lie in a plane, so the plain system has no one solution.
RIDGE = 1.0


class Bridge(nn.Module):
    """`error` is the share of the variance of `after` that it misses. Both are [tokens, hidden]."""

    def __init__(self, before: Tensor, after: Tensor) -> None:
        super().__init__()
        self.origin, self.shift = before.mean(0), after.mean(0)
        centred = before - self.origin
        products = centred.T @ centred + RIDGE * torch.eye(before.shape[1])
        self.weight = torch.linalg.solve(products, centred.T @ (after - self.shift))
        self.error = float((self(before) - after).var(0).sum() / after.var(0).sum())

    def forward(self, states: Tensor, *_: Any, **__: Any) -> Tensor:
        return (states - self.origin) @ self.weight + self.shift


@torch.inference_mode()
def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("framenet", help="a split, as benchmarks.parsing.frame_parser keeps it in --framenet")
    flags.add_argument("--treebank", required=True, help="a split of UD English EWT")
    flags.add_argument("--text", required=True, help="another split, to fit on")
    flags.add_argument("--sentences", type=int, default=600, help="of that one")
    flags.add_argument("--every", type=int, default=1, help="score every so many sentences of the treebank")
    arguments = flags.parse_args()
    framenet, text = list(read_annotations(arguments.framenet)), list(read_annotations(arguments.text))
    treebank = list(read_annotations(arguments.treebank))[:: arguments.every]
    parser = FrameParser.from_pretrained(device="cpu")
    states = states_by_layer(parser, text[:: max(1, len(text) // arguments.sentences)])
    stack, table = layers_of(parser.network.encoder), []
    whole = list(stack)
    for fewer in FEWER:
        if fewer:
            bridges = list(map(Bridge, states, states[fewer:]))
            first = min(range(len(bridges)), key=lambda place: bridges[place].error)
            del stack[:]
            stack.extend([*whole[:first], bridges[first], *whole[first + fewer :]])
        found, syntax = parse_gold(parser, framenet), score_syntax(parser, treebank)
        scores = f1(framenet, found, frames), f1(framenet, found, elements), syntax["labelled_attachment"]
        table.append((len(whole) - fewer, *scores))
    print_table(["Layers", "Frame F1, from text", "Role F1, from text", "Labelled attachment"], table, digits=2)


def states_by_layer(parser: FrameParser, sentences: Sequence[Annotation]) -> list[Tensor]:
    """The encoder's input and then each layer's output, [tokens, hidden]."""
    encoder, batches = parser.network.encoder, []

    def ask(_: nn.Module, given: Any, options: dict[str, Any]) -> Any:
        return given, options | {"output_hidden_states": True}

    def keep(_: nn.Module, __: Any, options: dict[str, Any], output: Any) -> None:
        batches.append([layer[options["attention_mask"].bool()] for layer in output.hidden_states])

    with (
        encoder.register_forward_pre_hook(ask, with_kwargs=True),
        encoder.register_forward_hook(keep, with_kwargs=True),
    ):
        parser.parse([sentence.text for sentence in sentences], layers="syntax")
    return list(map(torch.cat, zip(*batches, strict=True)))


if __name__ == "__main__":
    main()
