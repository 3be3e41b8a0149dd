"""Arena, spawn, stepping, referee and recording."""
