"""The Design Lab: a model with tools and a workspace."""
