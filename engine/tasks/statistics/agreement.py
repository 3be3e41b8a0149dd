"""Whether two orders of the same authors agree, by Kendall's τ_b."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.errors import InputError

MIN_SHARED = 5

Scores = Mapping[str, float]  # by author


@dataclass(frozen=True)
class TaskAgreement:
    tasks: list[str]
    tau: list[list[float | None]]  # by `tasks`, both ways; None where the authors that two share have no order
    skipped: list[str]  # over half their authors have one same score, or they have only one author


@dataclass(frozen=True)
class Comparison:
    tau: float | None  # None if either leaderboard ties them all
    shared: dict[str, tuple[float, float]]  # by author: here and there
    only_here: list[str]
    only_there: list[str]


def kendall(orders: Sequence[Scores]) -> list[list[float | None]]:
    """Kendall's τ_b between every two orders, over the authors that both have."""
    authors = sorted({author for order in orders for author in order})
    table = np.array([[order.get(author, np.nan) for author in authors] for order in orders], float)
    first, second = np.triu_indices(len(authors), 1)
    table = table.reshape(len(orders), len(authors))
    signs = np.sign(table[:, first] - table[:, second])
    present, signs = ~np.isnan(signs), np.nan_to_num(signs)
    untied = np.abs(signs) @ present.T
    scale = np.sqrt(untied * untied.T)
    return [
        [float(lead / by) if by else None for lead, by in zip(*row, strict=True)]
        for row in zip(signs @ signs.T, scale, strict=True)
    ]


def between_tasks(means: Mapping[str, Scores]) -> TaskAgreement:
    kept = {task: each for task, each in means.items() if 2 * max(Counter(each.values()).values()) <= len(each)}
    return TaskAgreement(list(kept), kendall(list(kept.values())), [task for task in means if task not in kept])


def against(here: Scores, there: Scores) -> Comparison:
    shared = {author: (score, there[author]) for author, score in here.items() if author in there}
    if len(shared) < MIN_SHARED:
        raise InputError(
            f"Comparing leaderboards needs {MIN_SHARED} models that are on both, and these share {len(shared)}. "
            f"The names here are: {', '.join(here) or 'none yet'}."
        )
    tau = kendall([{author: pair[side] for author, pair in shared.items()} for side in (0, 1)])[0][1]
    only_here, only_there = ([name for name in names if name not in shared] for names in (here, there))
    return Comparison(tau, shared, only_here, only_there)
