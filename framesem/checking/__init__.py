"""Whether a source supports a claim. docs/check.md describes the method."""
