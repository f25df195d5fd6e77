"""The fast path for CPUs."""
