"""Language models and people writing policies: launches, runs, measurements, lessons and leaderboards."""
