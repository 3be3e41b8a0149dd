"""Going on with a tournament after an upgrade or on another machine, and saying which games were played on what."""

from collections import defaultdict
from collections.abc import Sequence

from engine.errors import InputError
from engine.match.identity import PLATFORM
from studio.store.database import Store
from studio.tournaments.records import Tournament
from studio.util.formatting import as_ranges

_MAX_RANGES_SHOWN = 6


class OtherPlatform(InputError):
    """The tournament began on another platform, and the organizer has not yet agreed to go on here."""


def require_same_platform(tournament: Tournament) -> None:
    if PLATFORM not in (tournament.platform, tournament.later_platform):
        raise OtherPlatform(
            f"'{tournament.name}' began on {tournament.platform}, and this is {PLATFORM}. The same game can end "
            "differently on the two. To go on here, press Go on here or add --go-on. Played games are kept, and the "
            "results then say which games were played on what."
        )


def go_on_here(store: Store, tournament: Tournament) -> Tournament:
    """Records that the organizer lets the tournament's remaining games be played on this platform."""
    if tournament.platform == PLATFORM:
        return tournament
    store.write("UPDATE tournaments SET later_platform = ? WHERE id = ?", PLATFORM, tournament.id)
    return tournament._replace(later_platform=PLATFORM)


def games_by_platform(store: Store, tournament: Tournament) -> dict[str, list[int]]:
    """The numbers of the games that were played on each platform. Empty if all were played where it began."""
    # Details are large, so they are read only where they can differ: after going on, and for rematches.
    sql = (
        "SELECT fixtures.id, platform FROM fixtures JOIN game_details USING (game) "
        "WHERE ?2 AND tournament = ?1 AND scheduled UNION "
        "SELECT fixture, platform FROM rulings JOIN game_details USING (game) WHERE tournament = ?1 ORDER BY 1"
    )
    games = defaultdict(list)
    for number, platform in store.rows(sql, tournament.id, bool(tournament.later_platform)):
        games[platform].append(number)
    return dict(games) if games.keys() - {tournament.platform} else {}


def platform_notes(games: dict[str, list[int]]) -> list[str]:
    return [f"Played on {platform}: {_in_short(numbers)}." for platform, numbers in games.items()]


def _in_short(numbers: Sequence[int]) -> str:
    ranges = as_ranges(numbers)
    if len(ranges) > _MAX_RANGES_SHOWN:
        return f"{len(numbers):,} games from {numbers[0]} to {numbers[-1]}, which the JSON export lists"
    return f"game{'s' if len(numbers) > 1 else ''} {', '.join(ranges)}"
