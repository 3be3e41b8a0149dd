"""The pools that policies play against. Their names say how strong they are, and nothing of how they play."""
