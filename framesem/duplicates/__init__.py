"""Duplicates among texts: an embedding proposes pairs, a matcher judges them, and the verdicts make groups."""
