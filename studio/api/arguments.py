"""The types, defaults and checks of arguments that several functions take."""

from collections.abc import Callable, Iterable
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from engine.bot import Bot
from engine.errors import InputError
from engine.rules import GAME

if TYPE_CHECKING:
    from engine.match.inputs import Settings

BotLike = Bot | str | Path  # a bot, a folder or zip that holds one, a sample's name, or "block"
OnProgress = Callable[[str, int, int | None], None]  # gets a description, the work done, and the total if known
Row = dict[str, Any]  # plain values by column, so a list of them makes a pandas.DataFrame
Item = TypeVar("Item", bound=BotLike)

MAX_WORKERS = 4096
GAME_SECONDS = GAME.match_ticks * GAME.control_dt
ROUNDS = len(GAME.qualification_seeds)


def as_bot(bot: BotLike, *, body_only_ok: bool = False) -> Bot:
    from engine.robot.files import load_bot

    return bot if isinstance(bot, Bot) else load_bot(bot, body_only_ok=body_only_ok)


def settings_for(*bots: Bot, sandboxed: bool, stock_physics: bool = False) -> "Settings":
    """The settings of games among these bots. Where there is no kernel sandbox, trusted ones play without it."""
    from engine.match.inputs import Settings
    from studio.bots.trust import needs_sandbox

    return Settings(sandboxed=sandboxed and needs_sandbox(bots), stock_physics=stock_physics)


def as_ticks(seconds: float, name: str = "seconds") -> int:
    """A game's length in control steps."""
    if not GAME.control_dt <= seconds <= GAME.max_seconds:
        raise InputError(f"{name} must be between {GAME.control_dt} and {GAME.max_seconds}, not {seconds:g}.")
    return round(seconds / GAME.control_dt)


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """Checks an argument, and returns it as Python's own int, since NumPy's cannot be stored."""
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        allowed = f"{least} or more" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number, {allowed}, not {value!r}.")
    return int(value)


def worker_count(workers: int | None) -> int | None:
    return None if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)


def as_list(given: Item | Iterable[Item]) -> list[Item]:
    """Names or bots as a list, also where the caller gave just one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [cast(Item, given)]


def no_progress(_description: str, _done: int, _total: int | None) -> None:
    """Stands in for `progress` where the caller gave none."""


def those_given(**options: object) -> dict[str, Any]:
    """The options that are not None."""
    return {name: value for name, value in options.items() if value is not None}
