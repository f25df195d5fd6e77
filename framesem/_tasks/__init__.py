"""The tasks, their bundled models, and loading a model by any of its names."""
