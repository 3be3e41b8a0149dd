"""The parts that the window's pages are built from."""
