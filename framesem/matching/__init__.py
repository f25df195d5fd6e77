"""Turning a matcher's scores into labels, metrics and pictures."""
