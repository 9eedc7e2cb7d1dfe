"""Semantic roles: training a tagger, tagging sentences, and giving the tags to an NLI model."""
