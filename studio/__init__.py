"""The application without its widgets."""
