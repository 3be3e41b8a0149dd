"""Verify a bot, play its qualification, and say what happened."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.bot import Bot
from engine.errors import TooSlow
from engine.findings import Finding, errors
from engine.match.game import Game
from engine.match.qualification import Qualification, qualifying_games
from engine.match.result import Result
from engine.rules import GAME
from harnesses.design.contract import Run, Status
from harnesses.design.feedback import NAME_CHARACTERS, check_steps, game_line, gear_ratios
from harnesses.text import clipped


@dataclass(frozen=True)
class Evaluation:
    """`games` are those of qualification, whose results are `qualification.rounds`, and then those of sparring."""

    status: Status
    feedback: str
    findings: tuple[Finding, ...] = ()
    games: tuple[Game, ...] = ()
    qualification: Qualification = Qualification(())  # noqa: RUF009 (it is frozen)


def evaluate(run: Run, bot: Bot, *, scores: bool = False, sparring: Sequence[Bot] = ()) -> Evaluation:
    """Stops at the first step that fails. `scores` adds the combat score to the feedback."""
    report = run.verify(bot)
    lines = check_steps(bot, report)
    games = [] if errors(report.findings) else qualifying_games(bot, run.settings)
    try:
        played = Qualification(run.results(games) if games else [])
    except TooSlow as error:
        games, played = [], Qualification([])
        lines.append(str(error))
    if games:
        lines.append(f"Qualification: {'passed' if played.qualified else 'FAILED'}")
        lines += [game_line(result, "the block", scores) for result in played.rounds]
        lines += [] if played.valid else gear_ratios(report)
    else:
        lines.append("Qualification: not played")
    if scores:
        lines.append(f"Score: {played.score:.2f}")
    if played.valid and sparring:
        bouts = _sparring_games(run, bot, sparring)
        try:
            lines += _sparring_lines(bouts, run.results(bouts))
            games += bouts
        except TooSlow as error:
            lines.append(f"Sparring: not played. {error}")
    status: Status = "qualified" if played.qualified else "unqualified" if played.valid else "invalid"
    return Evaluation(status, "\n".join(lines), report.findings, tuple(games), played)


def _sparring_games(run: Run, bot: Bot, opponents: Sequence[Bot]) -> list[Game]:
    """On qualification's seeds, so that no game of a selection round is ever fed back."""
    seeds = GAME.qualification_seeds
    return [Game(bot, opponent, seed, run.options.max_t, run.settings) for opponent in opponents for seed in seeds]


def _sparring_lines(games: Sequence[Game], results: Sequence[Result]) -> list[str]:
    lines = ["Sparring, which does not count towards qualification:"]
    for game, result in zip(games, results, strict=True):
        opponent = clipped(game.blue.name, NAME_CHARACTERS)
        if game.seed == games[0].seed:
            lines.append(f"Against {opponent}:")
        lines.append(game_line(result, opponent, scores=False))
    return lines
