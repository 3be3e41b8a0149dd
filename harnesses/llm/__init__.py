"""Calling language models: model files, keys, prices and budgets.

A call is one turn of a model. A request is one HTTP try at it, so a call that is retried makes several.
"""
