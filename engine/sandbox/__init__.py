"""Controllers in locked-down processes."""
