"""Two robots on the platform as one MuJoCo model: composing, spawning and stepping it."""
