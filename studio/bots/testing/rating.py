"""The test that places a bot on the league's scale: rounds against the most informative opponents."""

from collections.abc import Iterator
from dataclasses import replace

from engine.robot.league import read_league
from engine.rules import GAME
from engine.tournament.placement import Placement, place
from studio.bots.testing.breakdown import losses_sentence
from studio.bots.testing.games import GameRunner, in_both_colours, in_order, tally
from studio.bots.testing.plans import GameSummary, Rating, Report
from studio.util.formatting import counted


def rate(plan: Rating, runner: GameRunner, start: Report) -> Iterator[Report]:
    """Yields reports up to the verdict. Each round is finished before the next is chosen, so a rating repeats."""
    league = read_league()
    max_t, elos = round(league.seconds / GAME.control_dt), [member.elo for member in league.members]
    opponents = [member.load() for member in league.members]
    points, played = [0.0] * len(opponents), [0] * len(opponents)
    games: tuple[GameSummary, ...] = ()
    placement = place(elos, points, played)
    while not _is_finished(plan, placement, len(games)):
        chosen = placement.next_opponents[: (plan.max_games - len(games)) // 2]
        pairings = []
        for index in chosen:
            # Every pair has a seed of its own, and another version gets the same against that opponent.
            seed = plan.first_seed + index + played[index] // 2 * len(opponents)
            pairings.append((plan.bot, opponents[index], seed))
            played[index] += 2
        so_far = f"{_elo_text(placement)}." if games else "it stops as soon as the rating is sure enough."
        for latest in map(in_order, runner.play(in_both_colours(pairings, max_t, plan.settings))):
            summary = f"{counted(len(games + latest), 'game')} so far: {so_far}"
            yield replace(start, summary=summary, games=games + latest)
        for position, game in enumerate(latest):
            points[chosen[position // 2]] += game.score
        games += latest
        placement = place(elos, points, played)
    above = [member.name for member in league.members if member.elo > placement.elo]
    standing = f"behind {above[-1]}" if above else f"ahead of {league.members[0].name}"
    summary = f"{_elo_text(placement)}: place {len(above) + 1} of {len(elos) + 1}, {standing}. {tally(games)}."
    yield replace(start, summary=summary + losses_sentence(games), games=games, placement=placement)


def _is_finished(plan: Rating, placement: Placement, games: int) -> bool:
    return placement.is_within(plan.margin) or placement.off_the_scale or games + 2 > plan.max_games


def _elo_text(placement: Placement) -> str:
    if placement.high is None:
        return f"Over {placement.low:.0f} Elo (95% sure; it won every game)"
    if placement.low is None:
        return f"Under {placement.high:.0f} Elo (95% sure; it lost every game)"
    return f"{placement.elo:.0f} Elo (95% sure: {placement.low:.0f} to {placement.high:.0f})"
