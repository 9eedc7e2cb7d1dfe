"""Adversarial training: the callback, the generators and the rule policy."""
