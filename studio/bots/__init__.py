"""Making one bot: editing it, checking it, testing it and keeping its versions."""
