"""Language models designing bots: stored runs, whole studies, and their results."""
