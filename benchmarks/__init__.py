"""The commands behind every figure. Run one from the checkout's root, as `python -m benchmarks.speed.matcher`."""
