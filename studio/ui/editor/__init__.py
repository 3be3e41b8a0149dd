"""Code editors and the view of a diff."""
