"""A robot alone, to be driven by hand or measured."""
