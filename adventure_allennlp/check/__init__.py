"""Whether an answer is supported by its sources, claim by claim."""
