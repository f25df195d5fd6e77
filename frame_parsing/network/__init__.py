"""The parser's network: its config, its inputs, and a head for each layer."""
