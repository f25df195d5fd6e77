"""One module for each subcommand. Each checks its input before it imports torch, so that a refusal is quick."""
