"""Align the roles of two texts.

`text_roles` finds the roles, and says which correspond. From those, `word_flags` makes FMSR's flags for each word, and
`event_matches` makes SS-MRC's scores for each option. Saved weights depend on the exact values of both.
"""
