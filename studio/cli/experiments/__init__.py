"""The commands that have language models design bots and write policies."""
