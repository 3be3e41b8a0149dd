from functools import cache
from itertools import pairwise
from random import Random

import pytest

from engine.tasks.opponents.lines import STYLES, LineGame

NOUGHTS = LineGame(3, 3, 3, falling=False)
FOUR = LineGame(6, 7, 4, falling=True)


def has_line(game, cells):
    return any(cells & line == line for line in game.lines)


def duel(game, players, seed):
    """1 if the first player wins, −1 if the second does."""
    random, cells = Random(seed), [0, 0]
    for turn in range(game.rows * game.columns):
        side = turn % 2
        action = game.choose(players[side], cells[side], cells[1 - side], random)
        stack = range(action, game.rows * game.columns, game.columns) if game.falling else [action]
        cells[side] |= 1 << max(cell for cell in stack if not sum(cells) >> cell & 1)
        if has_line(game, cells[side]):
            return 1 - 2 * side
    return 0


def test_the_boards_have_their_known_numbers_of_lines():
    assert (len(NOUGHTS.lines), len(FOUR.lines)) == (8, 69)


@pytest.mark.parametrize(
    ("game", "pool", "seeds"), [(NOUGHTS, ["novice", "amateur", "master"], 100), (FOUR, list(STYLES), 4)]
)
def test_each_opponent_beats_the_one_before(game, pool, seeds):
    for weak, strong in pairwise(pool):
        lead = sum(duel(game, (strong, weak), seed) - duel(game, (weak, strong), seed) for seed in range(seeds))
        assert lead >= 0.1 * 2 * seeds, (weak, strong)


def test_no_line_of_play_beats_the_tic_tac_toe_master():
    @cache
    def can_win(mine, masters):
        for cell in (1 << index for index in range(9) if not (mine | masters) >> index & 1):
            if has_line(NOUGHTS, mine | cell) or master_can_lose(mine | cell, masters):
                return True
        return False

    def master_can_lose(mine, masters):
        if mine | masters == 0b111111111:
            return False
        replies = {masters | 1 << NOUGHTS.choose("master", masters, mine, Random(seed)) for seed in range(3)}
        return any(not has_line(NOUGHTS, after) and can_win(mine, after) for after in replies)

    assert not can_win(0, 0)
    assert not master_can_lose(0, 0)
