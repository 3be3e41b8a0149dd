from dataclasses import replace

from engine.match.game import Settings
from engine.sandbox.limits import Limits
from studio.tournaments.records import Terms
from studio.tournaments.summary import read_summary
from studio.tournaments.workflow import PoolChoice, RunCounts, TermOptions, enter_and_run
from tests.support.entrants import entered, quitter


def test_options_left_out_keep_their_stored_values_except_for_the_sandbox():
    stored = Terms("staged", 5, 30, Settings(Limits(call_cpu_seconds=1), sandboxed=False))
    merged = TermOptions(keep_recordings=False, memory_bytes=1 << 28).applied_to(stored)
    limits = Limits(call_cpu_seconds=1, memory_bytes=1 << 28)
    assert merged == replace(stored, keep_recordings=False, settings=Settings(limits, sandboxed=True))


def test_a_run_reports_through_its_callbacks_and_prints_nothing(store, capsys):
    entered(store, map(quitter, (1, 2)))
    reports, notices = [], []
    counts, summary = enter_and_run(
        "cup", [], TermOptions(seeds=2), PoolChoice(1), report=reports.append, notify=notices.append
    )
    assert counts == RunCounts(games=4, simulated=4, simulated_to_qualify=0, forfeited=0, unplayed=0)
    assert notices[0].startswith("About 4 games") and reports[-1].done == 4
    assert summary.standings == read_summary("cup").standings
    assert capsys.readouterr() == ("", "")
