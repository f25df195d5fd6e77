"""Models behind a web page, a server or an endpoint."""
