"""Putting what is published in the order of its aliases.

Entrants, games and runs are often stored in the order of their real names. A reader who knows those names could
match that order, and the numbers that follow it, to the aliases.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from engine.tournament.knockout import Bracket, Series
from engine.tournament.outcomes import Outcomes
from engine.tournament.schedules import Pairing
from studio.tournaments.formats import KNOCKOUT
from studio.tournaments.season import Appearance, Season
from studio.tournaments.stage import ScheduledGame, Stage


class _RenumberedStage(Stage):
    def outcomes(self, *, ruled: bool = True) -> Outcomes:
        """The rated games by their new numbers, since the order of play follows the stored ones."""
        return Stage.outcomes(replace(self, games=[game._replace(game_id=None) for game in self.games]), ruled=ruled)


def run_numbers(aliases: Mapping[int, str]) -> dict[int, int]:
    """By a run's id, its number in the order of the aliases. `aliases` has each run's."""
    ordered = sorted(aliases, key=lambda run: (aliases[run], run))
    return {run: number for number, run in enumerate(ordered, 1)}


def game_numbers(stage: Stage) -> dict[int, int]:
    """By a game's stored number, its published one. The stage, whose entrants have aliases, keeps the same numbers."""
    if stage.name == KNOCKOUT:  # Its games are in the bracket's order, which the results decide.
        return {}
    positions = _positions(stage)

    def place(game: ScheduledGame) -> tuple[int, ...]:
        """Seed by seed, in rounds where everyone plays once in each colour."""
        red, blue = positions[game.red], positions[game.blue]
        return game.seed, (red + blue) % len(positions), min(red, blue), red

    stored = [game.number for game in sorted(stage.games, key=place)]
    return dict(zip(stored, sorted(stored), strict=True))


def ordered_stage(stage: Stage, numbers: Mapping[int, int]) -> Stage:
    """The stage with its entrants and their ids in the order of the aliases, and its games under these `numbers`."""
    positions, entrants = _positions(stage), sorted(stage.entrants, key=lambda entrant: entrant.name)
    stored_ids = [entrant.id for entrant in entrants]
    ids = dict(zip(stored_ids, sorted(stored_ids), strict=True))
    games = (
        game._replace(number=numbers.get(game.number, game.number), red=positions[game.red], blue=positions[game.blue])
        for game in stage.games
    )
    rulings = [
        ruling._replace(
            game_number=numbers.get(ruling.game_number or 0, ruling.game_number), entrant=ids.get(ruling.entrant or 0)
        )
        for ruling in stage.rulings
    ]
    return _RenumberedStage(
        stage.tournament,
        stage.name,
        entrants=[entrant._replace(id=ids[entrant.id]) for entrant in entrants],
        games=sorted(games, key=lambda game: game.number),
        rulings=rulings,
        excluded=dict(sorted((positions[position], why) for position, why in stage.excluded.items())),
    )


def ordered_bracket(stage: Stage, bracket: Bracket) -> Bracket:
    """A stage's bracket, with the positions that `ordered_stage` gives its entrants."""
    positions = _positions(stage)

    def moved(side: int | None) -> int | None:
        return None if side is None else positions[side]

    def moved_series(series: Series) -> Series:
        games = tuple(Pairing(positions[red], positions[blue], seed) for red, blue, seed in series.games)
        return Series((moved(series.sides[0]), moved(series.sides[1])), series.points, games, moved(series.winner))

    return [list(map(moved_series, same_round)) for same_round in bracket]


def ordered_season(season: Season) -> Season:
    """The season with entrants that are level in the order of their aliases."""

    def latest_rating(row: tuple[str, list[Appearance | None]]) -> object:
        return [(number, each.rating.group, each.rating.elo) for number, each in enumerate(row[1]) if each][-1]

    ties = (sorted(level, key=itemgetter(0)) for _, level in groupby(season.entrants.items(), latest_rating))
    return replace(season, entrants=dict(row for level in ties for row in level))


def _positions(stage: Stage) -> dict[int, int]:
    """By an entrant's position in the order of entry, its position in that of the aliases."""
    ordered = sorted(range(len(stage.entrants)), key=lambda position: stage.entrants[position].name)
    return {stored: position for position, stored in enumerate(ordered)}
