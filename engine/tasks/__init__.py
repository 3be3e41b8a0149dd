"""The policy bench's tasks, and how a policy is measured on them."""
