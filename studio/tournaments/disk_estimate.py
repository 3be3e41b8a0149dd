"""How much room a tournament will take."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.rules import GAME
from engine.tournament.schedules import CHAMPION_SEEDS
from studio.games.cache import DISK_RESERVE, free_bytes
from studio.store.database import Store
from studio.tournaments.formats import Format
from studio.tournaments.intake import Submission
from studio.tournaments.records import Terms, Tournament, list_entrants
from studio.tournaments.schedule import adaptive_budget

# For two bots the size of the samples.
_RECORDING_BYTES_A_TICK = 80
_RECORDING_HEADER_BYTES = 4000
_RESULT_BYTES = 2500


class DiskEstimate(NamedTuple):
    games: int
    most_bytes: int  # if every game ran its full length
    free_bytes: int

    def __str__(self) -> str:
        text = f"About {self.games:,} games to play: "
        text += f"at most {_size(self.most_bytes)} of the {_size(self.free_bytes)} free."
        if self.most_bytes > self.free_bytes - DISK_RESERVE:
            text += " That may not fit. The tournament pauses before the disk fills; recordings can then be dropped."
        return text


def count_games(terms: Terms, groups: list[str], challengers: int = 1) -> int:
    """If every entrant qualifies. `groups` has each entrant's group."""

    def round_robin(entrants: int, seeds: int = terms.seeds) -> int:
        return entrants * (entrants - 1) * seeds

    match terms.format:
        case Format.GAUNTLET:
            return 2 * challengers * (len(groups) - challengers) * terms.seeds
        case Format.ADAPTIVE:
            return adaptive_budget(len(groups), terms.seeds)
        case Format.STAGED:
            sizes = Counter(groups).values()
            through = sum(min(3, size) for size in sizes)
            champions = round_robin(len(sizes) if len(sizes) > 1 else through, CHAMPION_SEEDS)
            return sum(round_robin(size) for size in sizes if size > 3) + round_robin(through) + champions
    return round_robin(len(groups))


def estimate_games(store: Store, terms: Terms, games: int, to_qualify: int) -> DiskEstimate:
    def each(ticks: int, recorded: bool) -> int:
        return _RESULT_BYTES + recorded * (_RECORDING_HEADER_BYTES + ticks * _RECORDING_BYTES_A_TICK)

    qualifying = to_qualify * len(GAME.qualification_seeds) * each(GAME.qualification_ticks, True)
    return DiskEstimate(games, games * each(terms.max_t, terms.keep_recordings) + qualifying, free_bytes(store))


def estimate_rest(store: Store, tournament: Tournament) -> DiskEstimate:
    """For what the tournament has yet to play."""
    return estimate_entry(store, tournament.terms, [], 0, tournament)


def estimate_entry(
    store: Store, terms: Terms, submissions: Sequence[Submission], challengers: int, existing: Tournament | None
) -> DiskEstimate:
    """For what there would be to play once these had entered, `challengers` of them as challengers."""
    entrants = [each for each in list_entrants(store, existing) if each.status != "failed"] if existing else []
    newcomers = [each.group for each in submissions if each.bot]
    challengers += sum(each.challenger for each in entrants)
    games = count_games(terms, [*(each.group for each in entrants), *newcomers], challengers)
    sql = "SELECT count(game) FROM fixtures WHERE tournament = ? AND scheduled"
    played = store.value(sql, existing.id) if existing else 0
    to_qualify = len(newcomers) + sum(each.status == "pending" for each in entrants)
    return estimate_games(store, terms, max(0, games - played), to_qualify)


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
