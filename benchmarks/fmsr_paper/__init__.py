"""The FMSR paper's experiments, and our controls."""
