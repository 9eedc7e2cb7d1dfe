"""Searching a classifier for pairs that it gets wrong, each with the derivation of its label."""
