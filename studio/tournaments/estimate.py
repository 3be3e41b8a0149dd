"""Estimating what a tournament has left to play: how many games, and their disk space and time."""

import random
from collections.abc import Collection
from typing import NamedTuple

from engine.bot import Bot
from engine.match.identity import game_key
from engine.match.inputs import Game
from engine.rules import GAME
from studio.games.cache import DISK_RESERVE, free_bytes
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.games import find_game
from studio.tournaments.formats import get_format
from studio.tournaments.pace import Pace
from studio.tournaments.records import Terms, Tournament
from studio.tournaments.roster.roster import Roster
from studio.tournaments.schedule_records import count_played, mean_ticks
from studio.util.formatting import megabytes

# For two bots the size of the samples.
_RECORDING_BYTES_A_TICK = 80
_RECORDING_HEADER_BYTES = 4000
_RESULT_BYTES = 2500
_USUAL_TICKS = 6000  # The competition's published games last about a minute.
_SAMPLE_BOTS = 24


class Field(NamedTuple):
    """What an estimate needs to know of those who are to play. It is small, so it can be sent to a worker."""

    groups: list[str]  # each player's group
    challengers: int  # how many
    unchecked: int  # how many are yet to qualify
    staying: list[int]  # the ids of entrants whose games so far still count
    sample: list[Bot | str]  # a few of their bots, or the digests of stored ones

    def sample_bots(self, store: Store) -> list[Bot]:
        return [stored_bot(store, each) if isinstance(each, str) else each for each in self.sample]


class Estimate(NamedTuple):
    """The work that a tournament has left."""

    games: int  # still to be played or taken from the store
    to_simulate: int  # about how many of them are not stored
    unchecked: int  # entrants that are yet to qualify
    usual_ticks: float
    most_ticks: int
    most_bytes: int  # if every game ran its full length
    free_bytes: int

    def __str__(self) -> str:
        stored = (
            f", of which about {self.games - self.to_simulate:,} are stored" if self.to_simulate < self.games else ""
        )
        text = f"About {self.games:,} games to play{stored}: "
        text += f"at most {megabytes(self.most_bytes)} of the {megabytes(self.free_bytes)} free."
        if self.most_bytes > self.free_bytes - DISK_RESERVE:
            text += " That may not fit. The tournament pauses before the disk fills; recordings can then be dropped."
        return text

    def seconds(self, pace: Pace, workers: int, ticks: float) -> float:
        """The time to qualify everyone and to simulate the games, if each lasts this many ticks."""
        qualifying = pace.seconds(self.unchecked * len(GAME.qualification_seeds), GAME.qualification_ticks)
        return (qualifying + pace.seconds(self.to_simulate, ticks)) / workers

    def time_in_words(self, pace: Pace, workers: int) -> str:
        usual, most = (_duration(self.seconds(pace, workers, ticks)) for ticks in (self.usual_ticks, self.most_ticks))
        return f"It should take about {usual}" + ("." if most == usual else f", or {most} if no game ends early.")


def field_of(roster: Roster, challengers: Collection[str] = ()) -> Field:
    """Those on the roster who can play. `challengers` are named besides the entrants that already are."""
    groups, staying, bots, challenging, unchecked = [], [], list[Bot | str](), 0, 0
    for row in roster.rows:
        kept = None if row.is_taken else row.entrant
        bot = kept.bot if kept else row.submission.bot if row.submission else None
        if row.plays and bot and not (kept and kept.status == "failed" and not kept.withdrawn):
            groups.append(row.group)
            bots.append(bot)
            staying += [kept.id] if kept else []
            challenging += row.name in challengers or bool(row.entrant and row.entrant.challenger)
            unchecked += not kept or kept.status != "qualified"
    return Field(groups, challenging, unchecked, staying, random.Random(0).sample(bots, min(len(bots), _SAMPLE_BOTS)))


def estimate_work(store: Store, terms: Terms, existing: Tournament | None, field: Field) -> Estimate:
    """Estimates what the `existing` tournament, or a new one, would have left to play with this field."""
    expected = sum(get_format(terms.format).count_games(terms.seeds, field.groups, field.challengers).values())
    games = max(0, expected - (count_played(store, existing, field.staying) if existing else 0))
    to_simulate = games if existing or not games else round(games * _share_not_stored(store, terms, field))
    most_bytes = to_simulate * _game_bytes(terms.max_t, recorded=terms.keep_recordings)
    most_bytes += field.unchecked * len(GAME.qualification_seeds) * _game_bytes(GAME.qualification_ticks, recorded=True)
    usual = mean_ticks(store, terms.max_t) or min(terms.max_t, _USUAL_TICKS)
    return Estimate(games, to_simulate, field.unchecked, usual, terms.max_t, most_bytes, free_bytes(store))


def _share_not_stored(store: Store, terms: Terms, field: Field) -> float:
    """The share of games between the sample's bots that no other tournament has played."""
    bots, chance = field.sample_bots(store), random.Random(0)
    games = [
        Game(red, blue, terms.first_seed + chance.randrange(terms.seeds), terms.max_t, terms.settings)
        for index, red in enumerate(bots)
        for blue in bots[:index]
    ]
    return sum(not find_game(store, game_key(game)) for game in games) / max(1, len(games))


def _game_bytes(ticks: int, *, recorded: bool) -> int:
    return _RESULT_BYTES + (_RECORDING_HEADER_BYTES + ticks * _RECORDING_BYTES_A_TICK if recorded else 0)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(10, round(seconds, -1)):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 48 * 3600 else f"{seconds / 86_400:,.0f} days"
