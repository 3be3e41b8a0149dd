"""Experiments: sets of runs in which language models design bots (studies) or write policies (launches)."""
