"""What the parser found, as frozen dataclasses."""
