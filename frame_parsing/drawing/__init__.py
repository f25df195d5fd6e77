"""Draws annotations for a terminal, a notebook or a web page."""
