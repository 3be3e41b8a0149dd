import numpy as np

from engine.tournament.outcomes import UNKNOWN_SEED, Outcomes


def outcomes_of(games, idle=()):
    """Each game is (red, blue, red's score) and perhaps a seed."""
    names = tuple(dict.fromkeys([*(name for game in games for name in game[:2]), *idle]))
    return Outcomes(
        names,
        np.array([names.index(game[0]) for game in games], dtype=int),
        np.array([names.index(game[1]) for game in games], dtype=int),
        np.array([game[3] if len(game) > 3 else UNKNOWN_SEED for game in games], dtype=int),
        np.array([game[2] for game in games], dtype=float),
    )


def shuffled(outcomes, seed=0):
    order = np.random.default_rng(seed).permutation(len(outcomes))
    return Outcomes(outcomes.names, *(getattr(outcomes, column)[order] for column in ("red", "blue", "seed", "score")))


def listed(outcomes):
    columns = zip(outcomes.red, outcomes.blue, outcomes.score, outcomes.seed, strict=True)
    return [(outcomes.names[red], outcomes.names[blue], score, seed) for red, blue, score, seed in columns]
