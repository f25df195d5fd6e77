"""The web page that `framesem demo` serves."""
