"""The Models and Policies pages, and the widgets that they share. The shared modules import neither page."""
