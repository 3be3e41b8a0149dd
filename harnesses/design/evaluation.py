"""Evaluating a bot: verifying it, playing its qualification, and writing the model's feedback."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.bot import Bot
from engine.errors import TooSlow
from engine.findings import Finding, errors
from engine.match.inputs import Game
from engine.match.qualification import Qualification, qualifying_games
from engine.match.result import Result
from engine.rules import GAME
from harnesses.design.contract import Run, Status
from harnesses.design.feedback import MAX_NAME_LENGTH, check_steps, game_line, gear_ratios
from harnesses.prompt_text import clipped


@dataclass(frozen=True)
class Evaluation:
    """A bot's status and feedback. `games` are qualification's, whose results are its `rounds`, then sparring's."""

    status: Status
    feedback: str
    findings: tuple[Finding, ...] = ()
    games: tuple[Game, ...] = ()
    qualification: Qualification = Qualification(())  # noqa: RUF009 (it is frozen)


def evaluate(run: Run, bot: Bot, *, scores: bool = False, sparring: Sequence[Bot] = ()) -> Evaluation:
    """Verifies, qualifies and spars, up to the first step that fails. `scores` adds the combat score to feedback."""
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
        if not played.valid:
            lines += gear_ratios(report)
    else:
        lines.append("Qualification: not played")
    if scores:
        lines.append(f"Score: {played.score:.2f}")
    if played.valid and sparring:
        sparring_games = _sparring_games(run, bot, sparring)
        try:
            lines += _sparring_lines(sparring_games, run.results(sparring_games))
            games += sparring_games
        except TooSlow as error:
            lines.append(f"Sparring: not played. {error}")
    status: Status = "qualified" if played.qualified else "unqualified" if played.valid else "invalid"
    return Evaluation(status, "\n".join(lines), report.findings, tuple(games), played)


def _sparring_games(run: Run, bot: Bot, opponents: Sequence[Bot]) -> list[Game]:
    """The sparring games. They use qualification's seeds, so that no selection game is ever fed back."""
    seeds = GAME.qualification_seeds
    return [Game(bot, opponent, seed, run.options.max_t, run.settings) for opponent in opponents for seed in seeds]


def _sparring_lines(games: Sequence[Game], results: Sequence[Result]) -> list[str]:
    lines = ["Sparring, which does not count towards qualification:"]
    for game, result in zip(games, results, strict=True):
        opponent = clipped(game.blue.name, MAX_NAME_LENGTH)
        if game.seed == games[0].seed:
            lines.append(f"Against {opponent}:")
        lines.append(game_line(result, opponent, scores=False))
    return lines
