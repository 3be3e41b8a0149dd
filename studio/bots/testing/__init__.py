"""Testing a bot: qualifying, gauntlets, comparisons, its versions, and the debugger."""
