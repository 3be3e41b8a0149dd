"""Editing the body with handles, a part tree and a budget."""
