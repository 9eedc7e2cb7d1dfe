"""Makes this folder part of the installed package, for `adventure init`."""
