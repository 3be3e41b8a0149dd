"""Changing a robot's body part by part, as small edits of its text, and measuring what it has to spare."""
