"""`framesem check`, beside an earlier release and its untrained encoder."""
