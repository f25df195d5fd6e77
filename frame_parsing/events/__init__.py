"""PropBank events, from the word states and the syntax that the parser has found."""
