"""Finding duplicates: an embedding proposes pairs of texts, a matcher scores them, and the scores make groups."""
