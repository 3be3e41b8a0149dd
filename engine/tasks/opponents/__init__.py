"""The scripted opponents that policies play against. Their names say how strong they are, not how they play."""
