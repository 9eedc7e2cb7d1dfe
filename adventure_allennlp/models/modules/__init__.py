"""Parts that the discriminators share."""
