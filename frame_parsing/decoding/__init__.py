"""Texts on their way through the network, and its scores into decisions."""
