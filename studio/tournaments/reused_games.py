"""Rulings on games that are used again, in a later stage or in a later round of the season.

A stored game is the same wherever it is used, so each use is ruled on as the one before it, until the organizer rules
otherwise there. Copies of a bot share stored games, but not rulings. A disqualification stays in its round.
"""

from collections.abc import Iterator
from typing import NamedTuple

from studio.store.database import Store
from studio.tournaments.entrant_records import list_entrants
from studio.tournaments.records import Tournament, list_tournaments, rounds_of
from studio.tournaments.ruling_records import Kind, Ruling, add_ruling, list_rulings
from studio.tournaments.schedule_records import numbers_of_stored_game, played_games
from studio.tournaments.stage import Stage
from studio.util.formatting import listed

_MAX_LISTED = 12
_AS_RULED, _SAME_GAME = " (As ruled on game ", ", which is the same game.)"

_Key = tuple[int | None, str, str]  # a stored game's id, and the submitters of red and of blue


class Use(NamedTuple):
    """One place in a tournament's schedule, with the rulings that were ever made on it."""

    tournament: Tournament
    number: int
    rulings: list[Ruling]

    @property
    def in_force(self) -> Ruling | None:
        return next((ruling for ruling in self.rulings if ruling.in_force), None)

    @property
    def verdict(self) -> object:
        """A value that is equal for two uses of a game if they count alike."""
        ruling = self.in_force
        return (ruling.kind, ruling.winner, ruling.game_id) if ruling else None


def read_use(store: Store, tournament: Tournament, number: int) -> Use:
    return Use(tournament, number, [each for each in list_rulings(store, tournament) if each.game_number == number])


def later_uses(store: Store, use: Use) -> list[Use]:
    """The uses of the same stored game in later stages and rounds, in order."""
    key = _keys(store, use.tournament, [use.number]).get(use.number)
    if not key:
        return []
    _, later = _rounds_around(store, use.tournament)
    return [
        read_use(store, tournament, number)
        for tournament in (use.tournament, *later)
        for number, found in _keys(store, tournament, numbers_of_stored_game(store, tournament, key[0])).items()
        if found == key and (tournament.id != use.tournament.id or number > use.number)
    ]


def rule_on_game(
    store: Store, tournament: Tournament, number: int, kind: Kind, reason: str, **subject: int | str | None
) -> int:
    """As `add_ruling`, for a ruling or a reversal on this game. Its later uses that counted alike change with it."""
    with store.transaction():
        before = read_use(store, tournament, number)
        ruling = add_ruling(store, tournament, kind, reason, **subject)
        now = read_use(store, tournament, number)
        for use in later_uses(store, now) if now.verdict != before.verdict else ():
            if use.rulings and use.verdict != before.verdict:
                break
            for outdated in (each for each in use.rulings if each.reversible):
                add_ruling(store, use.tournament, "reverse", _as_ruled_on(number, reason), reverses=outdated.id)
            if now.in_force:
                _copy(store, now.in_force, use.tournament, use.number)
    return ruling


def copy_earlier_rulings(store: Store, stage: Stage) -> bool:
    """Logs the earlier ruling on each of the stage's games that has had none of its own. Returns whether there were."""
    with store.transaction():
        due = _due(store, stage)
        for number, ruling in due.items():
            _copy(store, ruling, stage.tournament, number)
    return bool(due)


def earlier_ruling_notes(store: Store, stage: Stage) -> Iterator[str]:
    """Who was disqualified in the round before, and which games are yet to get their earlier rulings."""
    earlier, _ = _rounds_around(store, stage.tournament)
    if earlier and (names := _disqualified_in(store, earlier[-1], stage)):
        yield f"Disqualified in '{earlier[-1].name}', but not in this round: {listed(names, _MAX_LISTED)}."
    if due := [f"game {number} (as game {ruling.game_number})" for number, ruling in _due(store, stage).items()]:
        yield f"Ruled on in an earlier round or stage, but counted as played until resumed: {listed(due, _MAX_LISTED)}."


def _copy(store: Store, ruling: Ruling, tournament: Tournament, number: int) -> None:
    reason = _as_ruled_on(ruling.game_number, ruling.reason)
    add_ruling(store, tournament, ruling.kind, reason, fixture=number, winner=ruling.winner, game=ruling.game_id)


def without_game_number(reason: str) -> str:
    """A ruling's reason, without the number of the game that it may have been copied from."""
    return reason.rpartition(_AS_RULED)[0] if reason.endswith(_SAME_GAME) else reason


def _as_ruled_on(number: int | None, reason: str) -> str:
    """The reason for a copy. A copy of a copy names only the game that was first ruled on."""
    return reason if reason.endswith(_SAME_GAME) else f"{reason.strip()}{_AS_RULED}{number}{_SAME_GAME}"


def _rounds_around(store: Store, tournament: Tournament) -> tuple[list[Tournament], list[Tournament]]:
    """The rounds of its season before the tournament, and those after it."""
    rounds = rounds_of(tournament, list_tournaments(store))
    position = [each.id for each in rounds].index(tournament.id)
    return rounds[:position], rounds[position + 1 :]


def _keys(store: Store, tournament: Tournament, numbers: list[int]) -> dict[int, _Key]:
    """By number, in order, what identifies each of these games that was played by two present entrants."""
    submitters = {entrant.id: entrant.submitted_as for entrant in list_entrants(store, tournament)} if numbers else {}
    return {
        number: (stored, submitters[red], submitters[blue])
        for number, stored, red, blue in played_games(store, numbers)
        if red in submitters and blue in submitters
    }


def _disqualified_in(store: Store, earlier: Tournament, stage: Stage) -> list[str]:
    ids = {ruling.entrant for ruling in list_rulings(store, earlier) if ruling.in_force}
    out = [entrant for entrant in list_entrants(store, earlier) if entrant.id in ids]
    names, submitters = {entrant.name for entrant in out}, {entrant.submitted_as for entrant in out}
    playing = (entrant for position, entrant in enumerate(stage.entrants) if position not in stage.excluded)
    return [entrant.name for entrant in playing if entrant.name in names or entrant.submitted_as in submitters]


def _due(store: Store, stage: Stage) -> dict[int, Ruling]:
    """By the number of each game that has had no ruling, the one in force where it was last ruled on, if any."""
    earlier, _ = _rounds_around(store, stage.tournament)
    latest: dict[_Key, Ruling | None] = {}
    for tournament in earlier:
        latest |= dict(_ruled_games(store, tournament).values())
    ruled_here = _ruled_games(store, stage.tournament)
    if not (latest or ruled_here):
        return {}
    submitters = [entrant.submitted_as for entrant in stage.entrants]
    keys = {game.number: (game.game_id, submitters[game.red], submitters[game.blue]) for game in stage.games}
    due = {}
    for number in sorted(keys.keys() | ruled_here.keys()):
        if number in ruled_here:
            latest.update([ruled_here[number]])
        elif ruling := latest.get(keys[number]):
            due[number] = ruling
    return due


def _ruled_games(store: Store, tournament: Tournament) -> dict[int, tuple[_Key, Ruling | None]]:
    """By number, in order, each played game that was ever ruled on: its key, and the ruling in force if any."""
    rulings = list_rulings(store, tournament)
    in_force = {ruling.game_number: ruling for ruling in rulings if ruling.in_force}
    keys = _keys(store, tournament, [ruling.game_number for ruling in rulings if ruling.game_number])
    return {number: (key, in_force.get(number)) for number, key in keys.items()}
