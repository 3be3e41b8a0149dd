"""Reading game results from a table, as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.robot.encoding import decode
from engine.tournament.outcomes import UNKNOWN_SEED, Outcomes
from engine.tournament.pairs import MAX_ENTRANTS

MAX_MEGABYTES = 200

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100  # Rows.
_REQUIRED = ("red", "blue", "winner")
_NOT_GAMES = {("", "", ""), ("total", "", ""), _REQUIRED}  # Joined files repeat the header.
_SCORES = {"red": 1.0, "blue": 0.0, "tie": 0.5, "draw": 0.5}
# Exports put an apostrophe before what a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"\A'(?='*\s*[-=+@])")
_SEED = re.compile(r"(\d{1,3}(?:[,.'’ ]\d{3}){1,5}|\d{1,18})(?:[.,]0+)?")
_INVISIBLE = str.maketrans("\xa0", " ", "\0\u200b\ufeff")
_CACHED_CELLS = 4 * MAX_ENTRANTS


class _Game(NamedTuple):
    red: str
    blue: str
    seed: int
    score: float


def read_results(path: Path) -> Outcomes:
    """The table has the columns red, blue, winner and perhaps seed. Entrants are sorted by name."""
    try:
        games, first_rows = _read_games(_read_text(path))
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


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise InputError(error.strerror) from None
    if len(data) > MAX_MEGABYTES * 10**6:
        raise InputError(f"the file is over the limit of {MAX_MEGABYTES} MB.")
    try:
        return decode(data)
    except (UnicodeError, LookupError):
        raise InputError('the file\'s encoding is not UTF-8 or UTF-16. Save it as "CSV UTF-8".') from None


def _read_games(text: str) -> tuple[list[_Game], dict[str, int]]:
    """The games, and the row on which each name first stands."""
    header, rows = _find_table(text)
    columns = [header.index(title) for title in (*_REQUIRED, "seed") if title in header]
    games = []
    first_rows: dict[str, int] = {}
    for number, row in rows:
        row += [""] * (len(header) - len(row))
        cells = [_clean(row[column]) for column in columns]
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


def _find_table(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header and the numbered rows below it. The separator is the one that reveals the header."""
    missing = list(_REQUIRED)
    lines = io.StringIO(text)
    for separator in _SEPARATORS:
        lines.seek(0)
        for number, row in islice(_rows(lines, separator, after=0, strict=False), _HEADER_WITHIN):
            header = [_clean(cell).casefold() for cell in row]
            absent = [title for title in _REQUIRED if title not in header]
            if not absent:
                if twice := [title for title in (*_REQUIRED, "seed") if header.count(title) > 1]:
                    raise InputError(f"row {number}: two columns are called {twice[0]}.")
                # Strict, or a quotation mark left open would swallow the games below it.
                return header, _rows(lines, separator, after=number, strict=True)
            missing = min(missing, absent, key=len)
    raise InputError(f"the table needs a header with the columns red, blue and winner. Missing: {', '.join(missing)}.")


def _rows(lines: io.StringIO, separator: str, after: int, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = after
    try:
        for number, row in enumerate(reader, after + 1):
            yield number, row
    except csv.Error as error:
        raise InputError(f"row {number + 1}: {error}. Is a quotation mark left open?") from None


@lru_cache(_CACHED_CELLS)
def _clean(cell: str) -> str:
    return _FORMULA_GUARD.sub("", unicodedata.normalize("NFC", cell).translate(_INVISIBLE).strip())


@lru_cache(_CACHED_CELLS)
def _loosely(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".")


def _game(red: str, blue: str, winner: str, seed: str = "") -> _Game:
    if not (red and blue and winner):
        raise InputError(f"{_REQUIRED[(red, blue, winner).index('')]} is empty. Fill it in or delete the row.")
    if red == blue:
        raise InputError(f"{red!r} plays itself.")
    return _Game(red, blue, _seed(seed), _score(red, blue, winner))


@lru_cache(_CACHED_CELLS)
def _score(red: str, blue: str, winner: str) -> float:
    word, sides = _loosely(winner), ((red, 1.0), (blue, 0.0))
    readings = {score for name, score in sides if name == winner}
    readings = readings or {score for name, score in sides if _loosely(name) == word}
    if word in _SCORES:
        readings.add(_SCORES[word])
    if not readings:
        raise InputError(f"the winner is {winner!r}, but must be red, blue, tie, {red!r} or {blue!r}.")
    if len(readings) > 1:
        raise InputError(f"the winner {winner!r} is ambiguous when {red!r} plays {blue!r}. Rename the entrant.")
    return readings.pop()


@lru_cache(_CACHED_CELLS)
def _seed(cell: str) -> int:
    if not cell:
        return UNKNOWN_SEED
    if number := _SEED.fullmatch(_loosely(cell)):
        return int(re.sub(r"\D", "", number[1]))
    raise InputError(f"the seed is {cell!r}, but must be empty or a whole number of at most 18 digits.")


def _check_spellings(games: list[_Game], first_rows: dict[str, int]) -> None:
    """Names that differ only in case, spacing or a full stop are probably one entrant, unless they meet."""
    distinct = {_loosely(game.red) for game in games if _loosely(game.red) == _loosely(game.blue)}
    spellings: dict[str, str] = {}
    for name, number in first_rows.items():
        earlier = spellings.setdefault(_loosely(name), name)
        if earlier != name and _loosely(name) not in distinct:
            raise InputError(
                f"row {number}: {name!r} looks like {earlier!r} on row {first_rows[earlier]}. "
                "Spell them alike if they are one entrant, or rename one if they are two."
            )
