"""The HTTP server that `framesem serve` runs."""
