import multiprocessing

from PySide6.QtCore import Qt

from studio.bots.debugger.inspector import VARIABLES
from studio.store.database import Store
from studio.ui.design.testing.opponents_dialog import OpponentsDialog
from studio.ui.design.testing.rating_dialog import RatingDialog
from studio.util.error_log import log_path
from tests.studio.ui.design.report_tabs import CRASHING, KEY, LEFT, calls_shown, click
from tests.support.bots import IDLE, rover
from tests.support.thorough import thorough


@thorough
def test_one_key_qualifies_and_a_click_replays_and_debugs_a_round(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    tests = page.tests.tab
    qtbot.keyClick(page, KEY.Key_F6)
    until(lambda: not page.tests.runner.running)
    assert tests.isVisible() and "fails 3 of 3" in tests.summary.text()
    click(qtbot, tests.games.topLevelItem(1))
    until(page.game.view.jump.isVisible)
    assert "forfeited at 0.4 s" in page.game.view.verdict.text() and page.debugger.model.live.game.seed == 1
    page.reports.show_page(page.debugger.tab)
    qtbot.mouseClick(page.game.view.jump, LEFT)
    until(lambda: calls_shown(page) == "41")
    qtbot.keyClick(page.debugger.tab.side, KEY.Key_Down)
    until(lambda: (item := page.debugger.tab.tree.values.get((VARIABLES,))) and item.text(1) == "no globals")

    with Store() as store:
        store.write("DELETE FROM recordings")
    page.reports.show_page(tests)
    click(qtbot, tests.games.topLevelItem(2))
    assert until(lambda: page.game.run_bar.live and page.game.run_bar.live.result).seed == 2


def test_a_gauntlet_can_be_cancelled_and_its_workers_end(qtbot, with_bot, answer, until):
    page = with_bot(rover(f"sum(range(1_000_000))\n{IDLE}"))
    runner = page.tests.runner
    page.services.games.submit(int).result()
    others = set(multiprocessing.active_children())
    qtbot.keyClick(page, KEY.Key_F7)
    qtbot.mouseClick(page.findChild(OpponentsDialog).start, LEFT)
    until(lambda: runner.report.scheduled)
    processes = set(multiprocessing.active_children()) - others
    assert processes
    qtbot.mouseClick(page.tests.tab.panel.pause, LEFT)
    asked = answer("Cancel")
    assert not page.window().close() and "is still running" in asked[0]
    assert page.tests.tab.panel.resume.isVisible() and runner.running
    qtbot.mouseClick(page.tests.tab.panel.cancel, LEFT)
    assert "Stopped" in page.tests.tab.summary.text() and not runner.running
    until(lambda: all(process.exitcode is not None for process in processes))
    assert not log_path().exists(), "stopping is no error"


def test_an_edited_sample_is_compared_with_the_sample_without_a_run_first(qtbot, page, until):
    sample = page.workspace.current.bot
    qtbot.keyClicks(page.editors.active, "<!-- mine -->")
    qtbot.keyClick(page, KEY.Key_F8)
    until(lambda: page.findChild(OpponentsDialog)).reject()
    page.reports.show_page(page.versions.tab)
    assert [version.digest for version in until(lambda: page.versions.tab.versions)] == [sample.digest]


def test_without_a_sandbox_tests_and_replays_ask_first(qtbot, with_bot, answer, until, monkeypatch):
    page = with_bot(CRASHING)
    qtbot.keyClick(page, KEY.Key_F6)
    until(lambda: not page.tests.runner.running)
    monkeypatch.setattr("studio.ui.pages.sandbox_consent.kernel_sandbox_available", lambda: False)
    asked = answer("Cancel")
    qtbot.mouseClick(page.tests.tab.buttons["20 layouts"], LEFT)
    assert "rover" in asked[0] and not page.tests.runner.running
    asked = answer("Cancel")
    click(qtbot, page.tests.tab.games.topLevelItem(0))
    until(lambda: asked)
    assert page.game.player.playback and page.debugger.model.live is None


def test_a_gauntlet_against_an_earlier_version_is_remembered_tabled_and_filtered(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    document, results = page.workspace.current, page.tests.tab.results
    page.version_store.add_version(document.entry.reference, rover())
    page.version_store.add_version(document.entry.reference, rover(f"assert obs['t'] < 9\n{IDLE}"))

    def set_up():
        page.tests.tab.buttons["Gauntlet…"].click()
        dialog = next(each for each in page.findChildren(OpponentsDialog) if each.isVisible())
        until(lambda: dialog.opponent_list.top_items()[-1].text(0) == "v1")
        return dialog

    dialog = set_up()
    for item in dialog.opponent_list.top_items():
        item.setCheckState(0, Qt.CheckState.Checked if item.text(0) in ("v1", "v2") else Qt.CheckState.Unchecked)
    dialog.seeds.setValue(1)
    dialog.fresh.setChecked(True)
    qtbot.mouseClick(dialog.start, LEFT)
    until(lambda: page.tests.runner.report and not page.tests.runner.running)
    assert "fresh seeds" in page.tests.tab.summary.text() and len(results.entries) == 4

    results.outcome.setCurrentText("Lost: controller error (2)")
    assert [(game.opponent, game.outcome) for game in results.entries] == [("v1", "Lost")] * 2
    results.outcome.setCurrentIndex(0)
    results.view.setCurrentText("By opponent")
    assert results.table.isVisible() and results.table.texts(1) == ["v2", "100%", "34% to 100%", "2–0–0", ""]
    results.table.opened.emit(1)
    assert results.games.isVisible() and [game.opponent for game in results.entries] == ["v2"] * 2

    dialog = set_up()
    assert [each.name for each in dialog.opponent_list.ticked] == ["v2", "v1"]
    assert (dialog.seeds.value(), dialog.fresh.isChecked()) == (1, True)


def test_a_rating_is_kept_with_its_version(qtbot, with_bot, until):
    page = with_bot(rover(f"assert obs['t'] != 1\n{IDLE}"))
    qtbot.mouseClick(page.tests.tab.buttons["Rate…"], LEFT)
    dialog = page.findChild(RatingDialog)
    dialog.games.setValue(2)
    qtbot.mouseClick(dialog.start, LEFT)
    until(lambda: not page.tests.runner.running)
    page.reports.show_page(page.versions.tab)
    (version,) = until(lambda: [each for each in page.versions.tab.versions if each.tests])
    assert version.rating == f"Under {page.tests.runner.report.placement.high:.0f} Elo"
