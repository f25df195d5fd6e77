"""Runs texts through the parser's network, and decodes its scores."""
