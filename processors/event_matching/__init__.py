"""The events of a question and its options, matched against those of a passage."""
