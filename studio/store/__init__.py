"""One SQLite database for bots, games, recordings, tournaments and rulings."""
