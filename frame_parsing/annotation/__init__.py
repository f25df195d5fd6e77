"""The `Annotation` class, its stored form, and ways to split and join annotations."""
