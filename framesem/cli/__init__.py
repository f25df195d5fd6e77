"""The `framesem` command. A subcommand checks its input before it imports torch, so that a refusal is quick."""
