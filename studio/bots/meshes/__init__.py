"""Meshes made from a profile or a file, and the surfaces that they really collide by."""
