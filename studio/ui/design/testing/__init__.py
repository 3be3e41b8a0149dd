"""The Tests tab: qualification, gauntlets and comparisons."""
