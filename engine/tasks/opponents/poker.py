"""Kuhn poker opponents: the chance of betting or calling with a jack, queen and king, after each run of moves."""

from random import Random

PASS, BET = 0, 1

_BETTING: dict[str, dict[tuple[int, ...], tuple[float, float, float]]] = {
    "novice": dict.fromkeys([(), (PASS,), (BET,), (PASS, BET)], (0.5, 0.5, 0.5)),
    # Never bluffs, and gives up the queen too often.
    "amateur": {(): (0, 0.5, 1), (PASS,): (0, 0.5, 1), (BET,): (0, 0.1, 1), (PASS, BET): (0, 0.1, 1)},
    # Kuhn's equilibrium, with the first player bluffing one jack in six.
    "expert": {(): (1 / 6, 0, 0.5), (PASS,): (1 / 3, 0, 1), (BET,): (0, 1 / 3, 1), (PASS, BET): (0, 0.5, 1)},
}


def choose(opponent: str, card: int, moves: tuple[int, ...], random: Random) -> int:
    return BET if random.random() < _BETTING[opponent][moves][card] else PASS
