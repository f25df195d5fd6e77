"""The parser's figures."""
