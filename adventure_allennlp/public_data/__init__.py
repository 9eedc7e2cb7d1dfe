"""The public data sets, lexicons and vectors, and where they are."""
