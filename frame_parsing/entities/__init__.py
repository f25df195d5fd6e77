"""The entities layer: which noun phrases and pronouns of a text refer to the same thing, and what it is called."""
