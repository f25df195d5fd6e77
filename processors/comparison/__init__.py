"""Two annotated texts side by side: who does what to whom in each, and where they part."""
