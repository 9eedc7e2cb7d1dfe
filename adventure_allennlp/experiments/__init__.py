"""Running a grid of configs, data sizes and seeds, and tabulating it."""
