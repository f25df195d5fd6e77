"""What the parser and the task models share. Nothing here is public."""
