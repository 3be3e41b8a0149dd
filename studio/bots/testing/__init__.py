"""Testing a bot: qualification, gauntlets and comparisons."""
