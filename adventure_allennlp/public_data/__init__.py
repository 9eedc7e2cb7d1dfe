"""The public data sets, lexicons and vectors: where they are, and fetching them."""
