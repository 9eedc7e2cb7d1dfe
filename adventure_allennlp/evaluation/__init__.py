"""Measuring models and generated pairs."""
