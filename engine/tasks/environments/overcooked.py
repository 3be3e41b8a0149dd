"""Our Overcooked: two cooks make onion soup in the cramped room. Cells are (x, y), with y counting down."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

from engine.tasks.environment import Action, Choices, Environment, Observations, Picture, random_stream
from engine.tasks.environments.canvas import BACKGROUND, GOLD, GREEN, PANEL, POLICY, TEXT, WALL, Canvas
from engine.tasks.task import Episode, Task

Cell = tuple[int, int]

_ROOM = ("XXPXX", "O   O", "X   X", "XDXSX")
_TILES = {(x, y): tile for y, row in enumerate(_ROOM) for x, tile in enumerate(row)}
_FLOOR = [cell for cell, tile in _TILES.items() if tile == " "]
_SUPPLIES = {"O": "onion", "D": "dish"}
_DIRECTIONS = ((0, -1), (0, 1), (1, 0), (-1, 0))
_INTERACT = 5
_ONIONS, _COOKING_STEPS, _SOUP_REWARD = 3, 20, 20.0
_SOUP = "#e8923a"
# Both cooks' cells and facings. A seed indexes these, so that blocks of even and of odd seeds share none.
_STARTS = list(product(permutations(_FLOOR, 2), product(range(len(_DIRECTIONS)), repeat=2)))
random_stream("cooks", 0).shuffle(_STARTS)


@dataclass
class Cook:
    position: Cell
    facing: int
    holding: str = ""

    @property
    def ahead(self) -> Cell:
        (x, y), (dx, dy) = self.position, _DIRECTIONS[self.facing]
        return x + dx, y + dy


class OvercookedEnvironment(Environment):
    steps_a_second = 6.0

    def __init__(self, task: Task) -> None:
        self._max_steps: int = task.options["steps"]

    def reset(self, episode: Episode) -> Observations:
        cells, facings = _STARTS[episode.seed % len(_STARTS)]
        self._cooks = [Cook(cell, facing) for cell, facing in zip(cells, facings, strict=True)]
        self._counters: dict[Cell, str] = {}
        self._onions = self._cooked = self._served = self._steps = 0
        return self._observe()

    def legal(self, seat: int) -> Choices:
        return Choices(range(_INTERACT + 1))

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        served = self._served
        for seat, cook in enumerate(self._cooks):
            if actions[seat] == _INTERACT:
                self._interact(cook)
        self._move([int(actions[seat]) for seat in range(len(self._cooks))])
        if self._onions == _ONIONS:
            self._cooked = min(self._cooked + 1, _COOKING_STEPS)
        self._steps += 1
        return self._observe() if self._steps < self._max_steps else {}, _SOUP_REWARD * (self._served - served)

    def picture(self) -> Picture:
        canvas = Canvas(len(_ROOM[0]), len(_ROOM), 104)
        canvas.header(f"Soups served: {self._served}", f"Step {self._steps}")
        for (x, y), tile in _TILES.items():
            canvas.box(x + 0.02, y + 0.02, 0.96, 0.96, PANEL if tile == " " else WALL, 0.06)
            if tile in _SUPPLIES:
                for dx, dy in ((0.32, 0.36), (0.68, 0.36), (0.5, 0.66)):
                    _draw_item(canvas, x + dx, y + dy, _SUPPLIES[tile])
            elif tile == "S":
                canvas.text(x + 0.5, y + 0.5, "Serve", 0.24, GREEN)
            elif tile == "P":
                self._draw_pot(canvas, x + 0.5, y + 0.44)
            _draw_item(canvas, x + 0.5, y + 0.5, self._counters.get((x, y), ""))
        for cook, colour in zip(self._cooks, (POLICY, GREEN), strict=True):
            _draw_cook(canvas, cook, colour)
        return canvas.picture()

    def _interact(self, cook: Cook) -> None:
        cell, held = cook.ahead, cook.holding
        tile = _TILES[cell]
        if tile in _SUPPLIES and not held:
            cook.holding = _SUPPLIES[tile]
        elif tile == "X" and not held:
            cook.holding = self._counters.pop(cell, "")
        elif tile == "X" and cell not in self._counters:
            self._counters[cell], cook.holding = held, ""
        elif tile == "P" and held == "onion" and self._onions < _ONIONS:
            self._onions, cook.holding = self._onions + 1, ""
        elif tile == "P" and held == "dish" and self._cooked == _COOKING_STEPS:
            self._onions, self._cooked, cook.holding = 0, 0, "soup"
        elif tile == "S" and held == "soup":
            self._served, cook.holding = self._served + 1, ""

    def _move(self, actions: list[int]) -> None:
        before = [cook.position for cook in self._cooks]
        after = before.copy()
        for seat, (cook, action) in enumerate(zip(self._cooks, actions, strict=True)):
            if action < len(_DIRECTIONS):
                cook.facing = action
                if cook.ahead in _FLOOR:
                    after[seat] = cook.ahead
        if after[0] != after[1] and after != before[::-1]:
            self._cooks[0].position, self._cooks[1].position = after

    def _observe(self) -> Observations:
        return {seat: self._seen_by(seat) for seat in range(len(self._cooks))}

    def _seen_by(self, seat: int) -> dict[str, Any]:
        return {
            "me": dict(vars(self._cooks[seat])),
            "partner": dict(vars(self._cooks[1 - seat])),
            "pot": {"onions": self._onions, "cooked": self._cooked},
            "counters": [(*cell, item) for cell, item in sorted(self._counters.items())],
            "t": self._steps,
        }

    def _draw_pot(self, canvas: Canvas, x: float, y: float) -> None:
        canvas.disc(x, y, 0.37, BACKGROUND)
        if self._cooked:
            canvas.disc(x, y, 0.31, _SOUP)
            colour = GREEN if self._cooked == _COOKING_STEPS else GOLD
            canvas.box(x - 0.4, y + 0.41, 0.8 * self._cooked / _COOKING_STEPS, 0.08, colour)
        for dx, dy in ((-0.14, -0.09), (0.14, -0.09), (0, 0.15))[: self._onions]:
            canvas.disc(x + dx, y + dy, 0.11, GOLD)


def _draw_cook(canvas: Canvas, cook: Cook, colour: str) -> None:
    x, y, (dx, dy) = cook.position[0] + 0.5, cook.position[1] + 0.5, _DIRECTIONS[cook.facing]
    canvas.disc(x, y, 0.3, colour)
    for eye in (-0.11, 0.11):
        canvas.disc(x + 0.1 * dx + eye * dy, y + 0.1 * dy + eye * dx, 0.045, BACKGROUND)
    _draw_item(canvas, x + 0.34 * dx, y + 0.34 * dy, cook.holding)


def _draw_item(canvas: Canvas, x: float, y: float, item: str) -> None:
    if item:
        canvas.disc(x, y, 0.16, GOLD if item == "onion" else TEXT)
    if item == "soup":
        canvas.disc(x, y, 0.11, _SOUP)
