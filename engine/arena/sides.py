"""The two colours, and what else a geom of the match can belong to."""

from typing import Literal

Side = Literal["red", "blue"]
SIDES: tuple[Side, Side] = ("red", "blue")

RED, BLUE, FLOOR, PLATFORM = range(4)
