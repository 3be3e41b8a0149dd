"""The game: no Qt, no language models, no database."""
