"""The Versions tab, and the comparison of two versions' texts."""
