"""Results that are kept on disk, and the digests that tell when they are stale."""
