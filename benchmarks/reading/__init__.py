"""The reader's figures, and the SS-MRC paper's experiments."""
