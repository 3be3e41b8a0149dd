"""3D views of a robot or a game, and their export as video."""
