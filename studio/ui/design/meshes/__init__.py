"""Making meshes, and seeing where they really collide."""
