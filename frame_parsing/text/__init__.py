"""Raw text: its limits, its words and sentences, and the same text in another spelling."""
