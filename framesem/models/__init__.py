"""From a name to a loaded model: bundled weights, the fast path and caches."""
