"""Distances between the exact shapes of two robots. Start at `query.Proximity`."""
