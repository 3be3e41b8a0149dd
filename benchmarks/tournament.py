"""The Tournaments page with a very large tournament: how soon it shows things, and how long it holds the window up."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, cast
from unittest.mock import patch

import numpy as np

from benchmarks.fields import Field, Style
from benchmarks.report import print_table
from benchmarks.window import run_until
from engine.match.game import Game, play
from engine.match.recording import Recording
from engine.robot.files import load_bot
from engine.rules import GAME
from studio.store.database import Store
from studio.store.games import save_game
from studio.store.tournaments import Terms, Tournament, list_entrants
from studio.tournament import judging
from studio.tournament.entry import enter
from studio.tournament.game_table import GameFilter
from studio.tournament.submissions import Submission
from studio.ui.app import open_window
from studio.ui.widgets import timer
from studio.workers import Workers

if TYPE_CHECKING:
    from studio.ui.tournament.page import TournamentPage
    from studio.ui.window import MainWindow

_ENTRANTS, _SEEDS = 189, 3
_SETTLE_SECONDS = 0.5
_LIVE_SECONDS = 8

Row = tuple[str, str, str, str]


def main() -> None:
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, ARENA_HOME=home), Store() as store:
        tournament = fill_store(store)
        games = store.value("SELECT count(*) FROM fixtures")
        window = open_window(Workers(1))
        try:
            rows = list(_steps(window, store, tournament))
        finally:
            window.close()
    headings = ("Step", "Done after", "Longest hold-up (target 50 ms)", "The same in CPU time")
    print_table(f"The Tournaments page, {_ENTRANTS} entrants and {games:,} games", headings, rows)


def fill_store(store: Store) -> Tournament:
    """Made-up results, but for game 1, which is a real one repeated until it lasts 300 s."""
    field, bot = Field(_ENTRANTS, Style(250), seed=0), load_bot("pusher")
    tournament = enter(store, "Large field", Terms(seeds=_SEEDS), [Submission(name, bot) for name in field.names])
    game = Game(bot, load_bot("low-wedge"))
    result, short = play(game)
    long = Recording(short.model_xml, short.nq, short.motors, short.names)
    rows = short.rows(0)
    for row in np.resize(rows, (GAME.match_ticks + 1, rows.shape[1])):
        long.append(row)
    first = save_game(store, game, result, long.to_bytes())
    ids, made_up = np.array([entrant.id for entrant in list_entrants(store, tournament)]), field.round_robin(_SEEDS)
    numbers = range(first, first + len(made_up))
    verdicts = {1.0: ("red", "ring_out"), 0.5: ("tie", "timeout"), 0.0: ("blue", "ring_out")}
    store.write("UPDATE entrants SET status = 'qualified'")
    store.write_many(
        "INSERT OR IGNORE INTO games VALUES (?1, ?1, ?2, ?2, 0, ?3, ?4, 1000, 0)",
        [(number, bot.digest, *verdicts[score]) for number, score in zip(numbers, made_up.score.tolist(), strict=True)],
    )
    store.write_many(
        f"INSERT INTO fixtures (tournament, stage, red, blue, seed, game) VALUES ({tournament.id}, 'main', ?, ?, ?, ?)",
        zip(ids[made_up.red].tolist(), ids[made_up.blue].tolist(), made_up.seed.tolist(), numbers, strict=True),
    )
    return tournament


def _steps(window: "MainWindow", store: Store, tournament: Tournament) -> Iterator[Row]:
    def step(title: str, act: Callable[[], object], done: Callable[[], object] = lambda: True) -> Row:
        """The window is watched a little longer, so that its repainting counts."""
        started = time.perf_counter()
        finished: list[float] = []

        def settled() -> bool:
            if not (finished or trigger.isActive()) and done():
                finished.append(time.perf_counter())
            return bool(finished) and time.perf_counter() > finished[0] + _SETTLE_SECONDS

        (trigger := timer(window, 0, act)).start()
        beats = run_until(settled)
        elapsed, cpu = (max(b[clock] - a[clock] for a, b in pairwise(beats)) for clock in (0, 1))
        return title, f"{finished[0] - started:.2f} s", f"{1000 * elapsed:.0f} ms", f"{1000 * cpu:.0f} ms"

    def after(seconds: float) -> Callable[[], bool]:
        end = time.perf_counter() + seconds
        return lambda: time.perf_counter() > end

    step("Start", lambda: None, after(3))
    switch = next(action for action in window.actions() if action.text() == "Tournaments")
    yield step("Open the page", switch.trigger, lambda: type(window.current_page).__name__ == "TournamentPage")
    page = cast("TournamentPage", window.current_page)
    watch, results = page.watch, page.results
    yield step("Then the standings", lambda: None, lambda: watch.survey)
    yield step("Then the intervals", lambda: None, lambda: watch.up_to_date)
    yield step("Show the Elo charts", lambda: results.show_page(results.elo))
    yield step("Show the heat map", lambda: results.show_page(results.matchups))
    yield step("List all games", lambda: results.list_games(GameFilter()))
    yield step("Scroll to the last", results.games.content.table.scrollToBottom)
    yield step("List one entrant's", lambda: results.list_games(GameFilter(entrant=7)))
    for title in ("Open a 300 s game, the first time (target 0.5 s)", "Open it again"):
        yield step(title, lambda: results.open_fixture(1), lambda: results.replay.content.player.viewport.picture)
    yield step("Watch it", lambda: None, after(2))

    def rule(fixture: int) -> None:
        page.chores.run(lambda own: judging.void(own, tournament, fixture, "A test"), lambda _: watch.refresh(), print)

    results.show_page(results.standings)
    yield step("A ruling reaches the standings", lambda: rule(2), lambda: watch.survey and watch.survey.rulings)
    store.write("UPDATE fixtures SET game = NULL WHERE id > 100000")
    sql = "UPDATE fixtures SET game = id WHERE id = (SELECT min(id) FROM fixtures WHERE id > 100000 AND game IS NULL)"
    arrivals = timer(window, 100, lambda: page.chores.run(lambda own: own.write(sql), id, print), repeat=True)
    arrivals.start()
    for title, tab in (("standings", results.standings), ("Elo charts", results.elo), ("heat map", results.matchups)):
        results.show_page(tab)
        yield step(f"Ten games a second come in: {title}", lambda: None, after(_LIVE_SECONDS))
    arrivals.stop()
