"""The test rig."""
