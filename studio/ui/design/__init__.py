"""The page where bots are written and tried."""
