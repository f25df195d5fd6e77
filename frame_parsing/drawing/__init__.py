"""Annotations for people: in a terminal, a notebook or a web page."""
