"""Raw text: its limits, its blocks, sentences and words, and the same text in another spelling."""
