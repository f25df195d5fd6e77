"""Models behind a web page or an endpoint."""
