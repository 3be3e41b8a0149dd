"""A tournament as one HTML page that needs no script and fetches nothing."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.rules import GAME
from studio.publishing import charts
from studio.tournaments.formats import DESCRIPTIONS
from studio.tournaments.game_table import ENDINGS, RULED
from studio.tournaments.summary import Summary


class _Ending(NamedTuple):
    label: str
    games: int
    winners: dict[str, int]


def report_html(summaries: Sequence[Summary], *, finished: bool) -> str:
    """`summaries` are in order of play."""
    templates = Environment(
        loader=PackageLoader("studio.publishing"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"thousands": "{:,}".format, "elo": _elo, "percent": "{:.2%}".format}
    templates.globals |= {"charts": charts, "endings_of": _endings}
    sheet = summaries[-1].sheet
    return templates.get_template("report.html").render(
        summaries=summaries,
        finished=finished,
        sheet=sheet,
        tournament=sheet.tournament,
        contested=_contested(summaries),
        description=DESCRIPTIONS[sheet.tournament.terms.format],
        game_seconds=f"{sheet.tournament.terms.max_t * GAME.control_dt:g}",
        version=version("arena-studio"),
    )


def _elo(rating: float) -> str:
    return str(round(rating)).replace("-", "−")


def _contested(summaries: Sequence[Summary]) -> dict[int, str]:
    """By game number, what a reader must know of each game that was ruled on."""
    numbers = {ruling.fixture for ruling in summaries[-1].sheet.rulings}
    played = {"red": "red won", "blue": "blue won", "tie": "a draw", None: "no result"}
    return {
        line.fixture: "{} (red) against {} (blue), ".format(*summary.sheet.names_in(line))
        + f"seed {line.seed}. As played: {played[line.original_winner]}."
        for summary in summaries
        for line in summary.sheet.lines
        if line.fixture in numbers
    }


def _endings(summary: Summary) -> list[_Ending]:
    """Of the rated games, commonest first. An overruled game's winner owes nothing to how it ended."""
    counts = Counter(
        (ENDINGS[RULED if line.state == "overruled" else line.reason], line.winner)
        for line in summary.lines(rated=True)
    )
    endings = []
    for label in dict.fromkeys(label for label, _ in counts):
        winners: dict[str, int] = {winner: counts[label, winner] for winner in ("red", "tie", "blue")}
        endings.append(_Ending(label, sum(winners.values()), winners))
    return sorted(endings, key=lambda ending: -ending.games)
