"""The robustness report: where models break, and whether one is better than another."""
