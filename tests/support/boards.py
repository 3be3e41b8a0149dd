"""Made-up policy leaderboards, whose authors have awkward names."""

import random

from engine.tasks.registry import tasks
from engine.tasks.statistics.board import make_board
from engine.tasks.statistics.scores import ScoredRun
from studio.experiments.policy.results import Division, Leaderboard, Opposite

AWKWARD = (
    r"$\x$",
    "_a <b>&--\x01",
    "=1+1 Яндекс نموذج",
    *(f"openrouter/anthropic/claude-opus-4-8-thinking-{effort}-2026-10-01-preview" for effort in ("high", "low")),
)


def board_of(runs, opposite=()):
    board = make_board(runs, {name: task.references for name, task in tasks().items()})
    return Leaderboard(Division(), board, [], {}, runs, Opposite(opposite), (), {run.run: run.run for run in runs})


def made_up_board(authors, task_count, attempts=3):
    """Earlier authors are better. Each has one run on each task, shielded, and one unshielded."""
    chance, sides = random.Random(1), ([], [])
    names = [*AWKWARD, *(f"model-{number}" for number in range(authors))][:authors]
    for place, author in enumerate(names):
        for task in list(tasks())[:task_count]:
            for side in sides:
                scores = [chance.gauss(100 - place + number, 0.7) for number in range(attempts)]
                claim, lines = chance.gauss(max(scores), 1), chance.randrange(5, 400)
                stop = chance.choice(("time", "target"))
                side.append(ScoredRun(len(side) + 1, author, task, scores, 0, claim, lines, place % 7, stop, attempts))
    return board_of(*sides)
