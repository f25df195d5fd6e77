"""What the parser knows of words: FrameNet's frames, PropBank's rolesets, lemmas and opposites."""
