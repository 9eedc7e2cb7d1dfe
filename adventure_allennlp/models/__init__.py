"""Discriminators: models that label a sentence pair."""
