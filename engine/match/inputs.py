"""The inputs of a game. Unlike `game`, which plays it, this module is quick to import."""

from dataclasses import dataclass, field

from engine.bot import Bot
from engine.rules import GAME
from engine.sandbox.limits import Limits


@dataclass(frozen=True)
class Settings:
    """How games are run: the controllers' limits and sandboxing. `stock_physics` changes only the speed."""

    limits: Limits = field(default_factory=Limits)
    sandboxed: bool = True
    stock_physics: bool = False


@dataclass(frozen=True)
class Game:
    red: Bot
    blue: Bot
    seed: int = 0
    max_t: int = GAME.match_ticks
    settings: Settings = field(default_factory=Settings)
    preview: bool = False  # a coarser step: several times faster, and only roughly the same game
