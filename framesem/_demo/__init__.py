"""The page of `framesem demo` and of a published Space."""
