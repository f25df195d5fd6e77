"""The jobs, called from Python."""
