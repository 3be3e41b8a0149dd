"""General widgets, which know no page."""
