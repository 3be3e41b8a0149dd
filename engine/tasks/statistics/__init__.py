"""The policy leaderboard, as pure functions of finished runs."""
