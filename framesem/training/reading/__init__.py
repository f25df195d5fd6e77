"""Training SS-MRC."""
