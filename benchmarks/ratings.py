"""Ratings and schedules: their speed, and on simulated fields how far they can be trusted."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.fields import Field, Style
from benchmarks.report import one_core, print_table
from engine.tournament.adaptive import next_round
from engine.tournament.outcomes import Outcomes
from engine.tournament.ratings import elo_history, fit, rate
from engine.tournament.schedules import round_robin
from engine.tournament.sequential import SequentialTest, Verdict

_FIELDS = 200
_RUNS = 1000
_MAX_OBSERVATIONS = 2000


def main() -> None:
    with one_core():
        speed()
        coverage()
        adaptive()
        sequential()


def speed() -> None:
    crowd = Field(2000, Style(300), 0)
    sparse = crowd.play(round_robin(range(2000), 1)[:100_000])
    samples = [Field(21, Style(300), 0).round_robin(3), Field(189, Style(300), 0).round_robin(3), sparse]
    jobs = (fit, rate, elo_history, lambda games: next_round(games, range(len(games.names)), 2 * len(games)))
    print_table(
        "Ratings, CPU seconds",
        ["entrants", "games", "fit", "with 1,000 resamples", "history", "next adaptive round"],
        ([f"{len(games.names):,}", f"{len(games):,}", *(_timed(job, games) for job in jobs)] for games in samples),
    )


def coverage() -> None:
    cases = [(2, 1, 200), (4, 1, 200), (4, 3, 400), (21, 1, 100), (21, 1, 400), (21, 3, 300), (21, 3, 800)]
    print_table(
        "How often the 95% intervals hold the truth, when half the seeds give the same result in both colours",
        ["entrants", "seeds", "Elo spread", "Elo", "rank", "Elo of the unbeaten and winless"],
        ([*map(str, case), *_covered(*case)] for case in cases),
    )


def adaptive() -> None:
    styles = [Style(100, 30), Style(200, 50), Style(300, 50), Style(300, 100), Style(500, 50)]
    print_table(
        f"Mean rank error in {_FIELDS} fields of 21",
        ["seeds", "Elo spread", "matchup spread", "round robin", "adaptive, half the games", "ratio", "even half"],
        (_rank_errors(seeds, style) for seeds in (3, 11) for style in styles),
    )


def sequential() -> None:
    cases = [(0.0, 1.0), (0.0, 0.3), (0.0, 0.0), (0.1, 1.0), (0.1, 0.3), (0.3, 0.6), (1.0, 1.0)]
    print_table(
        f"The sequential test's verdicts in {_RUNS:,} runs",
        ["true difference", "results that differ", *Verdict, "median observations"],
        ([f"{mean:g}", f"{differing:.0%}", *_verdicts(mean, differing)] for mean, differing in cases),
    )


def _timed(job: Callable[[Outcomes], object], games: Outcomes) -> str:
    start = time.process_time()
    job(games)
    return f"{time.process_time() - start:.3f}"


def _covered(size: int, seeds: int, spread: float) -> list[str]:
    elo, rank, perfect = [], [], []
    for seed in range(2000 // size):
        field = Field(size, Style(spread, echo=0.5), seed)
        rows = sorted(rate(field.round_robin(seeds)).rows, key=lambda row: row.name)
        for row, true_elo, place in zip(rows, field.elo, field.true_places(), strict=True):
            elo.append(row.low <= true_elo <= row.high)
            rank.append(row.rank_low <= place <= row.rank_high)
            if row.games in (row.wins, row.losses):
                perfect.append(elo[-1])
    return [f"{np.mean(held):.1%} of {len(held):,}" if held else "" for held in (elo, rank, perfect)]


def _rank_errors(seeds: int, style: Style) -> list[str]:
    fixtures = round_robin(range(21), seeds)
    half = len(fixtures) // 2
    errors = []
    for field in map(partial(Field, 21, style), range(_FIELDS)):
        schedules = (field.play(fixtures), field.adaptive(half), field.play(fixtures[:half]))
        errors.append([field.rank_error(games) for games in schedules])
    full, adapted, even = np.mean(errors, axis=0)
    figures = (f"{figure:.2f}" for figure in (full, adapted, adapted / full, even))
    return [str(seeds), f"{style.spread:g}", f"{style.matchups:g}", *figures]


def _verdicts(mean: float, differing: float) -> list[str]:
    chances = [(differing - mean) / 2, 1 - differing, (differing + mean) / 2]
    runs = np.random.default_rng(0).choice([-1.0, 0.0, 1.0], (_RUNS, _MAX_OBSERVATIONS), p=chances)
    results = [SequentialTest().judge(run) for run in runs]
    counts = Counter(result.verdict for result in results)
    median = np.median([result.observations for result in results])
    return [*(f"{counts[verdict] / _RUNS:.1%}" for verdict in Verdict), f"{median:.0f}"]


if __name__ == "__main__":
    main()
