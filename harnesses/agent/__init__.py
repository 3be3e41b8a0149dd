"""A model that works with tools in a workspace, whatever it is making."""
