"""The SQLite database: its connection, migrations and locks, and the bots and games that every feature shares."""
