"""Collaborative Cooking: two cooks make tomato soup in a kitchen whose one corridor runs round an island."""

from dataclasses import dataclass
from typing import Any, ClassVar

from engine.tasks.environments.canvas import BACKGROUND, GOLD, GREEN, TEXT, Canvas, shaded
from engine.tasks.environments.melting_pot.grid import MOVE, USE, WAIT, GridGame, Player, cells_of
from engine.tasks.environments.melting_pot.layout import Cell, Layout, ahead

COUNTER, TOMATO, DISH, SOUP, TOMATO_CRATE, DISH_RACK, POT, HATCH = range(2, 10)  # The second to fourth lie on counters.

_MAP = """
#CCOOCCC#
CP.....PC
D.CCCCC.H
CP.....PC
#CCCTTCC#
"""
_SUPPLIES = {TOMATO_CRATE: TOMATO, DISH_RACK: DISH}
_TOMATOES, _COOKING_STEPS, _SOUP_REWARD = 3, 20, 20
_SLIPS = {"skilled": 0.0, "supplier": 0.0, "server": 0.0, "clumsy": 0.5}  # how often a bot moves at random


@dataclass
class Pot:
    tomatoes: int = 0
    cooked: int = 0


class Cooking(GridGame):
    steps_a_second = 6.0
    layout = Layout(
        _MAP,
        {"C": COUNTER, "T": TOMATO_CRATE, "D": DISH_RACK, "O": POT, "H": HATCH},
        solid=(COUNTER, TOMATO_CRATE, DISH_RACK, POT, HATCH),
    )
    tile_colours: ClassVar = {TOMATO: "#e5483c", DISH: TEXT, SOUP: GOLD}
    action_count = USE + 1
    held_at_first = (0,)

    def _begin(self) -> None:
        self._pots = {cell: Pot() for cell in cells_of(self._tiles == POT)}

    def _use(self, player: Player) -> None:
        cell = ahead(player.cell, player.facing)
        tile, [held], pot = self._tile(cell), player.held, self._pots.get(cell)
        if not held and tile in _SUPPLIES:
            player.held = [_SUPPLIES[tile]]
        elif not held and tile in self.tile_colours:
            player.held = [tile]
            self._set_tile(cell, COUNTER)
        elif held and tile == COUNTER:
            player.held = [0]
            self._set_tile(cell, held)
        elif pot and held == TOMATO and pot.tomatoes < _TOMATOES:
            player.held = [0]
            pot.tomatoes += 1
        elif pot and held == DISH and pot.cooked == _COOKING_STEPS:
            player.held, self._pots[cell] = [SOUP], Pot()
        elif held == SOUP and tile == HATCH:
            player.held = [0]
            for each in self._players:
                each.score += _SOUP_REWARD

    def _advance(self) -> None:
        for pot in self._pots.values():
            if pot.tomatoes == _TOMATOES:
                pot.cooked = min(pot.cooked + 1, _COOKING_STEPS)

    def _extras(self) -> dict[str, Any]:
        return {"pots": [(*cell, pot.tomatoes, pot.cooked) for cell, pot in self._pots.items()]}

    def _bot_action(self, bot: Player) -> int:
        if self._bot_random.random() < _SLIPS[self._style]:
            return self._bot_random.randrange(MOVE, USE)
        if targets := self._next_targets(bot):
            return self._use_on(bot, targets, 1)
        # With nothing to do, it stands in a corner, and moves on when its partner comes close.
        partner = self.layout.distances(self._players[0].cell)
        corners = [cell for cell in self.layout.starts if partner[cell] > 2]
        return WAIT if bot.cell in corners else self._go_to(bot, corners)

    def _next_targets(self, bot: Player) -> list[Cell]:
        """The places, any one of which the bot would use next."""
        [held], [partner_holds] = bot.held, self._players[0].held
        full = [cell for cell, pot in self._pots.items() if pot.tomatoes == _TOMATOES]
        room = [cell for cell in self._pots if cell not in full]
        if held == SOUP:
            return self._places(HATCH)
        if held == DISH and full:
            return [max(full, key=lambda cell: self._pots[cell].cooked)]
        if held == TOMATO and room:
            return [max(room, key=lambda cell: self._pots[cell].tomatoes)]
        if held:
            return [] if self._style in ("supplier", "server") else self._places(COUNTER)
        if self._style != "supplier" and (self._places(SOUP) or len(full) > (partner_holds == DISH)):
            return self._places(SOUP) or self._places(DISH) + self._places(DISH_RACK)
        return self._places(TOMATO) + self._places(TOMATO_CRATE) if room and self._style != "server" else []

    def _places(self, tile: int) -> list[Cell]:
        return cells_of(self._tiles == tile)

    def _draw_tile(self, canvas: Canvas, cell: Cell, tile: int) -> None:
        x, y = cell
        canvas.box(x + 0.02, y + 0.02, 0.96, 0.96, shaded(GREEN, 0.6) if tile == HATCH else shaded(GOLD, 0.4), 0.06)
        if pot := self._pots.get(cell):
            ready = pot.cooked == _COOKING_STEPS
            canvas.disc(x + 0.5, y + 0.5, 0.4, GOLD if ready else BACKGROUND)
            state = f"{_COOKING_STEPS - pot.cooked}" if pot.cooked else f"{pot.tomatoes}/{_TOMATOES}"
            canvas.text(x + 0.5, y + 0.5, "Ready" if ready else state, 0.24, BACKGROUND if ready else TEXT)
        elif tile in _SUPPLIES:
            for dx, dy in ((0.3, 0.35), (0.7, 0.35), (0.5, 0.7)):
                canvas.disc(x + dx, y + dy, 0.17, self.tile_colours[_SUPPLIES[tile]])
        elif tile == HATCH:
            canvas.text(x + 0.5, y + 0.5, "Serve", 0.26)
        elif tile != COUNTER:
            super()._draw_tile(canvas, cell, tile)

    def _draw_player(self, canvas: Canvas, player: Player) -> None:
        super()._draw_player(canvas, player)
        if held := player.held[0]:
            (x, y), (front_x, front_y) = player.cell, ahead(player.cell, player.facing)
            at = x + 0.5 + 0.34 * (front_x - x), y + 0.5 + 0.34 * (front_y - y)
            canvas.disc(*at, 0.22, BACKGROUND)
            canvas.disc(*at, 0.19, self.tile_colours[held])
