"""What the parser and the models share. Nothing here is public but `InputError`, which `framesem` offers."""
