"""The game of Last Bot Standing and the policy tasks, without Qt, language models or a database."""
