"""The policy bench without its widgets."""
