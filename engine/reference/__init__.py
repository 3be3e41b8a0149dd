"""The rules in words, made from the tables that the engine uses."""
