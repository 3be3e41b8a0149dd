"""The debugger, which shows what a controller saw and did at each tick."""
