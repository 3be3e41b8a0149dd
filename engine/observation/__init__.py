"""The 54 keys that a controller sees."""
