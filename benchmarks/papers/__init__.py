"""The tables and figures of the two papers. docs/fmsr.md and docs/ssmrc.md give the commands."""
