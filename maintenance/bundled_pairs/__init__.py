"""The synthetic pairs that fmsr-nli and fmsr-same are trained on: their source texts, and their rows."""
