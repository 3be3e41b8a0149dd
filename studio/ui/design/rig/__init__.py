"""The Rig tab, where a robot is driven by hand and measured."""
