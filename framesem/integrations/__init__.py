"""Adapters for spaCy and `evaluate`."""
