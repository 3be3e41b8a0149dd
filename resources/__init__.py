"""Rules, arena and sample bots, read through importlib.resources."""
