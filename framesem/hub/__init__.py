"""From a model to a complete repository on the Hub: its card, its handler, its Space, and the upload."""
