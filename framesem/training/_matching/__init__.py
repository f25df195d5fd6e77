"""Training FMSR."""
