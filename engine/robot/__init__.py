"""Read, weigh, verify and export a bot."""
