"""Harnesses in which language models design bots and write policies. The studio supplies storage and workers."""
