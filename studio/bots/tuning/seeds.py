"""Which opponent, colour and seed each game of a tuning has. The search and the confirmation share no seed."""

import zlib

from engine.arena.sides import Side
from engine.bot import Bot
from engine.match.inputs import Game
from studio.bots.tuning.plan import Tuning

_SEEDS = 1 << 28  # Each phase draws its first seed from a block of so many, and has the next block to run into.


def search_game(plan: Tuning, bot: Bot, layout: int) -> tuple[Game, Side]:
    first_seed = _SEEDS + zlib.crc32(plan.key.encode()) % _SEEDS
    return _game(plan, bot, layout, first_seed, preview=True)


def confirmation_game(plan: Tuning, candidate: Bot, bot: Bot, layout: int) -> tuple[Game, Side]:
    """A game of the confirmation. Each candidate has its own seeds, so that repeated tunings cannot overfit them."""
    first_seed = 3 * _SEEDS + zlib.crc32((plan.key + candidate.digest).encode()) % _SEEDS
    return _game(plan, bot, layout, first_seed, preview=False)


def _game(plan: Tuning, bot: Bot, layout: int, first_seed: int, *, preview: bool) -> tuple[Game, Side]:
    """Opponents take turns, and the colour changes after each pass over them."""
    passes, turn = divmod(layout, len(plan.opponents))
    opponent, seed = plan.opponents[turn], first_seed + layout
    if passes % 2:
        return Game(opponent, bot, seed, plan.max_t, plan.settings, preview), "blue"
    return Game(bot, opponent, seed, plan.max_t, plan.settings, preview), "red"
