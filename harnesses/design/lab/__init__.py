"""The Design Lab: a model works on a draft with tools, and saves the bots that it wants to enter."""
