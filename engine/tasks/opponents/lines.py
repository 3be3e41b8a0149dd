"""Opponents for games won by making a line. A set of cells is an integer with a bit for each, row by row."""

from collections.abc import Iterator
from itertools import product
from random import Random

_WIN = 1000
_WHIM = 4  # A random bonus below this varies the games, and never outweighs a win or a loss in sight.

# How many moves ahead each looks, counting both players'.
DEPTHS = {"novice": 0, "amateur": 2, "expert": 4, "master": 7}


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
        depth, moves = DEPTHS[opponent], list(self._moves(mine | theirs))
        random.shuffle(moves)
        chosen, best = moves[0][0], -2 * _WIN
        for action, cell in moves if depth else []:
            value = self._value(cell, mine, theirs, random.randrange(_WHIM), depth, best, 2 * _WIN)
            if value > best:
                chosen, best = action, value
        return chosen

    def _value(self, cell: int, mine: int, theirs: int, lead: int, depth: int, floor: int, cap: int) -> int:
        """What taking the cell is worth, by alpha-beta search. A cell counts for the lines that pass through it."""
        mine |= cell
        lines = self._through[cell]
        for line in lines:
            if mine & line == line:
                return _WIN + depth
        lead += len(lines)
        if depth == 1:
            return lead
        replies = list(self._moves(mine | theirs))
        for _, reply in replies:
            cap = min(cap, -self._value(reply, theirs, mine, -lead, depth - 1, -cap, -floor))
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
