"""A language model as the author of policies."""
