"""The state of the Models and Policies pages, without their widgets."""
