"""`framesem check`: summaries, claims, long sources and cost."""
