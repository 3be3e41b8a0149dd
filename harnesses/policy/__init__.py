"""The harness in which a language model, the author, writes policies for a task."""
