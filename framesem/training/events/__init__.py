"""Training and scoring the events layer of a parser."""
