"""The bots that are open, their files, and the checks that follow typing."""
