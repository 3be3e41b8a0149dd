"""Reading game results from a table, as spreadsheets save it."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.tournament.outcomes import RED_SCORES, UNKNOWN_SEED, Outcomes
from engine.tournament.pairs import MAX_ENTRANTS
from studio.util.table_file import CACHED_CELLS, clean, find_table, loosely, read_text

_REQUIRED = ("red", "blue", "winner")
_NOT_GAMES = {("", "", ""), ("total", "", ""), ("```", "", ""), _REQUIRED}  # Joined files repeat the header.
# Enough words that some always differ from the entrants' names.
_WORDS = {"red": ("red", "red side"), "blue": ("blue", "blue side"), "tie": ("tie", "draw", "no winner")}
_SCORES = {word: score for side, score in RED_SCORES.items() for word in _WORDS[side]}
_SEED = re.compile(r"(\d{1,3}(?:[,.'’ ]\d{3}){1,5}|\d{1,18})(?:[.,]0+)?")


class _Game(NamedTuple):
    red: str
    blue: str
    seed: int
    score: float


def read_results(path: Path) -> Outcomes:
    """Reads a table with the columns red, blue, winner and perhaps seed. Entrants are sorted by name."""
    try:
        games, first_rows = _read_games(read_text(path))
        _check_spellings(games, first_rows)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    index = {name: number for number, name in enumerate(sorted(first_rows))}
    return Outcomes(
        tuple(index),
        np.array([index[game.red] for game in games]),
        np.array([index[game.blue] for game in games]),
        np.array([game.seed for game in games]),
        np.array([game.score for game in games]),
    )


def winner_cell(winner: str, red: str, blue: str) -> str:
    """A word for the result that reads only one way, whatever the entrants are called."""
    others = {loosely(clean(name)) for side, name in (("red", red), ("blue", blue)) if side != winner}
    return next(word for word in _WORDS[winner] if word not in others)


def _read_games(text: str) -> tuple[list[_Game], dict[str, int]]:
    """The games, and the row on which each name first stands."""
    header, rows = find_table(text, _REQUIRED, ["seed"])
    columns = [header.index(title) for title in (*_REQUIRED, "seed") if title in header]
    games = []
    first_rows: dict[str, int] = {}
    for number, row in rows:
        row += [""] * (len(header) - len(row))
        cells = [clean(row[column]) for column in columns]
        if tuple(map(str.casefold, cells[:3])) in _NOT_GAMES:
            continue
        try:
            game = _game(*cells)
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
        games.append(game)
        first_rows.setdefault(game.red, number)
        first_rows.setdefault(game.blue, number)
        if len(first_rows) > MAX_ENTRANTS:
            raise InputError(f"row {number}: at most {MAX_ENTRANTS:,} entrants can be rated together.")
    if not games:
        raise InputError("there are no games below the header.")
    return games, first_rows


def _game(red: str, blue: str, winner: str, seed: str = "") -> _Game:
    if not (red and blue and winner):
        raise InputError(f"{_REQUIRED[(red, blue, winner).index('')]} is empty. Fill it in or delete the row.")
    if red == blue:
        raise InputError(f"{red!r} plays itself.")
    return _Game(red, blue, _seed(seed), _score(red, blue, winner))


@lru_cache(CACHED_CELLS)
def _score(red: str, blue: str, winner: str) -> float:
    word, sides = loosely(winner), ((red, 1.0), (blue, 0.0))
    readings = {score for name, score in sides if name == winner}
    readings = readings or {score for name, score in sides if loosely(name) == word}
    if word in _SCORES:
        readings.add(_SCORES[word])
    if not readings:
        raise InputError(f"the winner is {winner!r}, but must be red, blue, tie, {red!r} or {blue!r}.")
    if len(readings) > 1:
        raise InputError(f"the winner {winner!r} is ambiguous when {red!r} plays {blue!r}. Rename the entrant.")
    return readings.pop()


@lru_cache(CACHED_CELLS)
def _seed(cell: str) -> int:
    if not cell:
        return UNKNOWN_SEED
    if number := _SEED.fullmatch(loosely(cell)):
        return int(re.sub(r"\D", "", number[1]))
    raise InputError(f"the seed is {cell!r}, but must be empty or a whole number of at most 18 digits.")


def _check_spellings(games: list[_Game], first_rows: dict[str, int]) -> None:
    """Refuses names that differ only in case, spacing or a full stop. Unless they meet, they are probably one."""
    distinct = {loosely(game.red) for game in games if loosely(game.red) == loosely(game.blue)}
    spellings: dict[str, str] = {}
    for name, number in first_rows.items():
        earlier = spellings.setdefault(loosely(name), name)
        if earlier != name and loosely(name) not in distinct:
            raise InputError(
                f"row {number}: {name!r} looks like {earlier!r} on row {first_rows[earlier]}. "
                "Spell them alike if they are one entrant, or rename one if they are two."
            )
