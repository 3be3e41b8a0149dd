"""The test rig, which simulates one robot alone, to be driven by hand or measured."""
