"""Speed figures, as ratios within one run."""
