"""For tools that still call setup.py. The project's metadata is in pyproject.toml."""

from setuptools import setup

setup()
