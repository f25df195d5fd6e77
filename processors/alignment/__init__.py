"""Align the roles of two texts, for FMSR (`word_flags`) and for SS-MRC (`event_matches`)."""
