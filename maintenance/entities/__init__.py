"""Trains the head for entities."""
