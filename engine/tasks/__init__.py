"""The tasks that policies are written for, and how a policy is measured. `registry` says how to add a task."""
