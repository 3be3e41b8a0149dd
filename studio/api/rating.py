"""Placing a bot on the league's scale."""

from dataclasses import dataclass

from engine.errors import InputError, InvalidBot
from studio.api.arguments import BotLike, OnProgress, Row, as_bot, settings_for, whole_number
from studio.api.bots import first_seed_of, perform_test


@dataclass(frozen=True)
class RateResult:
    """A bot's Elo, with its 95% interval. `high` is None if it won every game, and `low` if it lost every one."""

    name: str
    elo: float
    low: float | None
    high: float | None
    summary: str
    first_seed: int  # Give it as `seed` to play the same games again.
    causes: dict[str, int]  # of its losses, commonest first
    opponents: list[Row]  # its record against each, hardest first
    games: list[Row]


def rate(
    bot: BotLike,
    *,
    within: float | None = None,
    games: int | None = None,
    fresh: bool = False,
    seed: int | None = None,
    sandboxed: bool = True,
    progress: OnProgress | None = None,
) -> RateResult:
    """Plays a bot against the league until its Elo is known to `within` 100 either way, or for 200 `games` at most.

    The games are stored, so asking again is quick. `fresh` draws new seeds, and `seed` sets the first.
    Raises InvalidBot if the bot breaks the rules.
    """
    from studio.bots.testing.breakdown import by_opponent, loss_causes
    from studio.bots.testing.plans import MAX_RATING_GAMES, Rating
    from studio.store.database import Store

    if within is not None and not within > 0:
        raise InputError(f"within must be above 0, not {within:g}.")
    plan = Rating(
        bot := as_bot(bot),
        margin=within or Rating.margin,
        max_games=Rating.max_games if games is None else whole_number("games", games, 2, MAX_RATING_GAMES),
        settings=settings_for(bot, sandboxed=sandboxed),
        first_seed=first_seed_of(fresh, seed),
    )
    with Store() as store:
        report = perform_test(store, plan, progress)
    if not (placement := report.placement):
        raise InvalidBot(plan.bot.name, report.findings)
    return RateResult(
        name=plan.bot.name,
        elo=placement.elo,
        low=placement.low,
        high=placement.high,
        summary=report.summary,
        first_seed=plan.first_seed,
        causes={str(cause): count for cause, count in loss_causes(report.games).items()},
        opponents=[record._asdict() for record in by_opponent(report.games)],
        games=[game._asdict() for game in report.games],
    )
