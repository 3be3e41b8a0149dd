"""The Design Lab: a model works on a draft with tools, and saves the bots that it wants to enter."""

from harnesses.workspace.commands import require_bubblewrap

__all__ = ["require_bubblewrap"]
