"""Opponents for games won by making a line. A set of cells is an integer with a bit for each, row by row."""

from collections.abc import Iterator
from itertools import product
from random import Random

_WIN, _THREAT = 1000, 20
_NOISE = 4  # A random bonus below this varies the games, and never outweighs a win or a loss in sight.

# How many moves ahead each looks, counting both players', and whether it values threats that will decide the ending.
STYLES = {"novice": (0, False), "amateur": (2, False), "expert": (4, False), "master": (7, True)}

_Player = tuple[int, int, int]  # its cells, those that would win for it, and the rows in which it values such threats


class LineGame:
    def __init__(self, rows: int, columns: int, length: int, falling: bool) -> None:
        self.rows, self.columns, self.falling = rows, columns, falling
        cells = range(rows * columns)
        self.lines = list(self._lines(length))
        self._through = {1 << cell: [line for line in self.lines if line >> cell & 1] for cell in cells}
        stacks = [cells[column::columns][::-1] for column in range(columns)] if falling else [[cell] for cell in cells]
        places = [(action, [1 << cell for cell in stack]) for action, stack in enumerate(stacks)]
        self._places = sorted(places, key=lambda place: -len(self._through[place[1][0]]))  # best first prunes most

    def choose(self, opponent: str, mine: int, theirs: int, random: Random) -> int:
        """One of the actions that look best at the opponent's depth."""
        depth, wary = STYLES[opponent]
        moves = list(self._moves(mine | theirs))
        random.shuffle(moves)
        chosen, best = moves[0][0], -2 * _WIN
        if not depth:
            return chosen
        second = (mine | theirs).bit_count() % 2
        me, them = self._player(mine, second, wary), self._player(theirs, 1 - second, wary)
        for action, cell in moves:
            value = self._value(cell, me, them, random.randrange(_NOISE), depth, best, 2 * _WIN)
            if value > best:
                chosen, best = action, value
        return chosen

    def _player(self, cells: int, second: int, wary: bool) -> _Player:
        """A player's search state. The first player tends to get odd rows from the bottom, and the second even ones."""
        rows = range(self.rows - 1 - second, -1, -2) if wary and self.falling else ()
        return cells, _threats(cells, self.lines), sum((1 << self.columns) - 1 << row * self.columns for row in rows)

    def _value(self, cell: int, me: _Player, them: _Player, lead: int, depth: int, floor: int, cap: int) -> int:
        """What taking the cell is worth, by alpha-beta search. A cell counts for the lines that pass through it."""
        mine, threats, rows = me
        if cell & threats:
            return _WIN + depth
        theirs, their_threats, their_rows = them
        mine |= cell
        lines, taken = self._through[cell], mine | theirs
        threats |= _threats(mine, lines)
        lead += len(lines)
        if depth == 1:
            lasting = (threats & rows & ~taken).bit_count() - (their_threats & their_rows & ~taken).bit_count()
            return lead + _THREAT * lasting
        me, replies = (mine, threats, rows), list(self._moves(taken))
        for _, reply in replies:
            cap = min(cap, -self._value(reply, them, me, -lead, depth - 1, -cap, -floor))
            if cap <= floor:
                break
        return cap if replies else 0

    def _moves(self, taken: int) -> Iterator[tuple[int, int]]:
        for action, stack in self._places:
            for cell in stack:
                if not taken & cell:
                    yield action, cell
                    break

    def _lines(self, length: int) -> Iterator[int]:
        directions = ((0, 1), (1, 0), (1, 1), (1, -1))
        for row, column, (down, right) in product(range(self.rows), range(self.columns), directions):
            if row + down * (length - 1) < self.rows and 0 <= column + right * (length - 1) < self.columns:
                yield sum(1 << (row + down * step) * self.columns + column + right * step for step in range(length))


def _threats(cells: int, lines: list[int]) -> int:
    """The cells that would complete one of the lines."""
    found = 0
    for line in lines:
        missing = line & ~cells
        if missing.bit_count() == 1:
            found |= missing
    return found
