"""A GPU pays for each call, so their number must not follow the number of words or of sentences."""

import pytest

from benchmarks.speed.device_calls import CLAUSE, count_calls, parse


@pytest.mark.slow
@pytest.mark.parametrize("texts", [[" and ".join([CLAUSE] * 4)], [CLAUSE] * 16])
def test_a_larger_batch_takes_hardly_more_calls(bundled_parser, texts):
    if bundled_parser.network.device.type != "cpu":
        pytest.skip("The calls are counted on the CPU.")
    operations, waits = count_calls(lambda: parse(bundled_parser, [CLAUSE]))
    more_operations, more_waits = count_calls(lambda: parse(bundled_parser, texts))
    assert more_operations <= operations + 20
    assert more_waits <= waits + 2
