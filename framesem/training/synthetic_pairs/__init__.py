"""Training pairs that are made from parsed texts."""
