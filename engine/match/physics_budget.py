"""A limit on the physics that an unwatched game may take. A game past it is abandoned, and has no result."""

import math
import os
import time
from dataclasses import dataclass

from engine.errors import InputError, TooSlow
from engine.match.game import Game, Played, set_up
from engine.match.match import Match
from engine.rules import GAME

LIMIT_VARIABLE = "ARENA_PHYSICS_LIMIT"

_GRACE_TICKS = 100  # Their allowance is there from the start, for a pile-up early on.


@dataclass(frozen=True)
class PhysicsBudget:
    """The most contacts and CPU time that one game may take.

    `contacts` is a mean over the game so far, so a busy machine stops the same games. Samples make under 70.
    `cpu_seconds` is for whatever is slow without making contacts. It leaves out the controllers, and stock physics.
    """

    contacts: float = 1000
    cpu_seconds: float = 1200

    @classmethod
    def from_environment(cls) -> "PhysicsBudget":
        text = os.environ.get(LIMIT_VARIABLE) or "1"
        try:
            factor = float(text)
        except ValueError:
            factor = math.nan
        if not factor > 0:
            raise InputError(
                f"{LIMIT_VARIABLE} multiplies the physics limit, so it must be above 0, or inf, not {text!r}."
            )
        return cls(factor * cls.contacts, factor * cls.cpu_seconds)


def play_within(game: Game, budget: PhysicsBudget) -> Played:
    """Play a game to its end, or raise TooSlow once it passes the budget."""
    with set_up(game) as running:
        match = running.match
        contacts = 0
        deadline = math.inf if game.settings.stock_physics else time.thread_time() + budget.cpu_seconds

        def watch(_recording: object) -> None:
            nonlocal contacts
            if match.verdict:
                return
            contacts += match.simulation.data.ncon
            if contacts > budget.contacts * (match.tick + _GRACE_TICKS):
                raise _too_slow(match, f"its mean of {budget.contacts:,g} contacts")
            if match.tick % 10 == 0 and time.thread_time() > deadline:
                raise _too_slow(match, f"its {budget.cpu_seconds:,g} CPU-seconds")

        return running.play(watch)


def _too_slow(match: Match, limit: str) -> TooSlow:
    shares = zip(match.recording.names, match.simulation.contacts_by_team(), strict=True)
    return TooSlow(
        f"The game is too slow to simulate, and passed {limit} at {match.tick * GAME.control_dt:.2f} s. "
        f"Contacts then: {', '.join(f'{name} {count:,}' for name, count in shares)}. "
        f"Use fewer parts that touch or overlap, or set {LIMIT_VARIABLE}=10 to allow ten times as much."
    )
