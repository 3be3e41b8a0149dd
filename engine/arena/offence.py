"""What a robot did that loses it the game."""

from dataclasses import dataclass

from engine.arena.sides import Side


@dataclass(frozen=True)
class Offence:
    side: Side
    evidence: str  # a clause about the robot: "its geom tyre touched the floor"
    geom: str | None = None
