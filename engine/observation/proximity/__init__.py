"""Gaps between the true solids of two robots. `query.Proximity` is the way in."""
