"""The Debug tab."""
