"""A GPU pays for each call, so their number must not follow the number of words or of sentences."""

import pytest

import tiny
from benchmarks.speed.device_calls import count_calls


@pytest.mark.parametrize("texts", [["they chose cake and we gave it up " * 2] * 2, ["they chose cake"] * 40])
def test_a_larger_batch_takes_hardly_more_calls(tiny_parser, texts):
    parser = tiny.with_events(tiny_parser)
    # A random parser's arcs form cycles, which are mended one sentence at a time, on the CPU.
    parser.network.syntax_head.distance.bias.data[15:17] += parser.network.norm.bias.new_tensor([99, 50])
    small, large = count_calls(parser, ["they chose cake"] * 2), count_calls(parser, texts)
    assert large[0] <= small[0] + 20
    assert large[1] <= small[1] + 2
