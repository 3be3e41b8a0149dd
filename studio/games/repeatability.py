"""Which games could be made again without their recordings, by their bots' sources and by playing some again."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.bot import Bot
from engine.findings import Finding
from engine.match.identity import PLATFORM
from engine.match.result import Result
from engine.sandbox.static import check_controller
from studio.store.database import Store

# A bot that repeated one game is trusted for games up to this many times as long.
_TRUSTED_LENGTH = 2


class RepeatCheck(NamedTuple):
    """What came of playing a bot's games again on this platform."""

    ticks: int = 0  # of the longest that repeated
    differed: bool = False

    @property
    def trusted_ticks(self) -> int:
        return _TRUSTED_LENGTH * self.ticks


def repeat_check(store: Store, digest: str) -> RepeatCheck:
    rows = store.rows("SELECT ticks, differed FROM repeat_checks WHERE bot = ? AND platform = ?", digest, PLATFORM)
    return RepeatCheck(*rows[0]) if rows else RepeatCheck()


def save_repeat_check(store: Store, digests: Sequence[str], ticks: int, differing: Sequence[int]) -> None:
    """Records a game that was played again. If one side differed, nothing is recorded for the other."""
    checks = [(digests[side], 0, True) for side in differing] or [(digest, ticks, False) for digest in digests]
    store.write_many(
        "INSERT INTO repeat_checks VALUES (?, ?, ?, ?) ON CONFLICT (bot, platform) "
        "DO UPDATE SET ticks = max(ticks, excluded.ticks), differed = max(differed, excluded.differed)",
        [(digest, PLATFORM, *check) for digest, *check in checks],
    )


@lru_cache(maxsize=256)
def warning_about(bot: Bot) -> Finding | None:
    """The first warning that the bot's games may not repeat."""
    return next((each for each in check_controller(bot.controller or "") if each.rule == "unrepeatable"), None)


def needs_its_recording(result: Result) -> bool:
    """Whether a game's recording is kept whoever played it: a limit decided it, or its error names an address."""
    return result.hit_limit or any(" at 0x" in fault.message for fault in result.controller_errors)
