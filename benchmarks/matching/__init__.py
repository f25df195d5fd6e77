"""The bundled matchers' figures."""
