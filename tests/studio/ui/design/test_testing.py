import multiprocessing

import pytest
from PySide6.QtCore import QPoint, Qt

from engine.bot import CONTROLLER_FILE
from engine.match.result import PREVIEW
from studio.bots.debugger.inspector import OBSERVATION, VARIABLES
from studio.store.database import Store
from studio.ui.design.testing.diff_dialog import DiffDialog
from studio.ui.design.testing.field_dialog import FieldDialog
from tests.support.bots import IDLE, rover, save

LEFT, KEY = Qt.MouseButton.LeftButton, Qt.Key
PATIENCE = 180_000  # milliseconds, enough for Numba's first compile
CRASHING = rover(f"global calls\ncalls += 1\nassert obs['t'] < 40\n{IDLE}", top="calls = 0")


@pytest.fixture
def with_bot(launch, tmp_path):
    return lambda bot: launch(str(save(tmp_path / bot.name, bot)))


@pytest.fixture
def until(qtbot):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)
        return condition()

    return wait


def click(qtbot, item, column=0):
    tree = item.treeWidget()
    tree.scrollToItem(item)
    place = QPoint(tree.columnViewportPosition(column) + 10, tree.visualItemRect(item).center().y())
    qtbot.mouseClick(tree.viewport(), LEFT, pos=place)


def calls_shown(page):
    item = page.trials.debug.tree.values.get((VARIABLES, "calls"))
    return item and item.text(1)


def test_a_run_is_debugged_at_the_cursor_and_plotted(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    debug, player = page.trials.debug, page.game.player
    qtbot.keyClick(page, KEY.Key_F5)
    until(page.game.jump.isVisible)
    page.reports.show_page(debug)
    qtbot.mouseClick(page.game.jump, LEFT)
    until(lambda: player.playback.tick == 40 and calls_shown(page) == "41")
    qtbot.keyClick(player, KEY.Key_Left)
    until(lambda: calls_shown(page) == "40")
    assert "Centre of mass" in debug.tree.values[OBSERVATION, "my_pos"].text(2)

    debug.tree.values[OBSERVATION, "my_pos"].setExpanded(True)
    until(lambda: (OBSERVATION, "my_pos", "2") in debug.tree.values)
    click(qtbot, debug.tree.values[VARIABLES, "calls"], 1)
    until(lambda: debug.plot and [text for text, _ in debug.plot.legend] == ["calls 40"])
    qtbot.mouseClick(debug.plot.canvas.viewport(), LEFT)
    until(lambda: player.playback.tick < 39 and calls_shown(page) == str(player.playback.tick + 1))

    with_forces = player.viewport.grab().toImage()
    debug.forces.trigger()
    assert player.viewport.grab().toImage() != with_forces


def test_one_key_qualifies_and_a_click_replays_and_debugs_a_round(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    tests = page.trials.tests
    qtbot.keyClick(page, KEY.Key_F6)
    until(lambda: not page.trials.runner.running)
    assert tests.isVisible() and "fails 3 of 3" in tests.summary.text()
    click(qtbot, tests.games.topLevelItem(1))
    until(page.game.jump.isVisible)
    assert "forfeited at 0.4 s" in page.game.verdict.text() and page.trials.watching.debugger.live.game.seed == 1
    page.reports.show_page(page.trials.debug)
    qtbot.mouseClick(page.game.jump, LEFT)
    until(lambda: calls_shown(page) == "41")
    qtbot.keyClick(page.trials.debug.side, KEY.Key_Down)
    until(lambda: (item := page.trials.debug.tree.values.get((VARIABLES,))) and item.text(1) == "no globals")

    with Store() as store:
        store.write("DELETE FROM recordings")
    page.reports.show_page(tests)
    click(qtbot, tests.games.topLevelItem(2))
    assert until(lambda: page.run_bar.live and page.run_bar.live.result).seed == 2


def test_a_gauntlet_can_be_cancelled_and_its_workers_end(qtbot, with_bot, until):
    page = with_bot(rover(f"sum(range(1_000_000))\n{IDLE}"))
    runner = page.trials.runner
    page.services.games.submit(int).result()
    others = set(multiprocessing.active_children())
    qtbot.keyClick(page, KEY.Key_F7)
    qtbot.mouseClick(page.findChild(FieldDialog).start, LEFT)
    until(lambda: runner.report.scheduled)
    processes = set(multiprocessing.active_children()) - others
    assert processes
    qtbot.mouseClick(page.trials.tests.cancel, LEFT)
    assert "Stopped" in page.trials.tests.summary.text() and not runner.running
    until(lambda: all(process.exitcode is not None for process in processes))


def test_a_preview_is_labelled_and_leaves_no_result(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    qtbot.keyClick(page, KEY.Key_F5, Qt.KeyboardModifier.ControlModifier)
    until(page.game.jump.isVisible)
    assert page.game.player.viewport.notice == PREVIEW and page.game.verdict.text().startswith(PREVIEW)
    page.reports.show_page(page.trials.versions)
    (version,) = until(lambda: page.trials.versions.versions)
    with Store() as store:
        assert not version.trials and store.value("SELECT count(*) FROM games") == 0


def test_versions_are_compared_and_restored_without_losing_unsaved_text(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    tab, document = page.trials.versions, page.workspace.current
    qtbot.keyClick(page, KEY.Key_F5)
    until(page.game.jump.isVisible)
    page.reports.show_page(tab)
    until(lambda: tab.versions and tab.versions[0].trials)
    document.edit(CONTROLLER_FILE, unsaved := CRASHING.controller.replace("< 40", "< 4000"))
    click(qtbot, tab.rows.topLevelItem(0), 1)

    qtbot.mouseClick(tab.restore, LEFT)
    until(lambda: len(tab.versions) == 2)
    assert document.bot.controller == CRASHING.controller
    page.editors.editor(CONTROLLER_FILE).undo()
    assert document.bot.controller == unsaved and tab.versions[0].digest == document.bot.digest

    qtbot.mouseClick(tab.compare, LEFT)
    dialog = until(lambda: page.findChild(DiffDialog))
    until(lambda: any("< 4000" in item.text(1) for item in dialog.new.top_items()))
    qtbot.mouseClick(dialog.better, LEFT)
    field = page.findChild(FieldDialog)
    field.seconds.setValue(1)
    qtbot.mouseClick(field.start, LEFT)
    until(lambda: page.trials.runner.report and not page.trials.runner.running)
    assert "Better than v1?  ·  Better after" in page.trials.tests.summary.text()

    caveat = page.trials.tests.caveat
    assert not caveat.text()
    document.revert()
    assert caveat.text() == "Not this text"
    page.workspace.create("ant")
    assert caveat.text() == "Not this bot"


def test_an_edited_sample_is_compared_with_the_sample_without_a_run_first(qtbot, page, until):
    sample = page.workspace.current.bot
    qtbot.keyClicks(page.editors.active, "<!-- mine -->")
    qtbot.keyClick(page, KEY.Key_F8)
    until(lambda: page.findChild(FieldDialog)).reject()
    page.reports.show_page(page.trials.versions)
    assert [version.digest for version in until(lambda: page.trials.versions.versions)] == [sample.digest]


def test_without_a_sandbox_tests_and_replays_ask_first(qtbot, with_bot, answer, until, monkeypatch):
    page = with_bot(CRASHING)
    qtbot.keyClick(page, KEY.Key_F6)
    until(lambda: not page.trials.runner.running)
    monkeypatch.setattr("studio.ui.pages.sandbox_consent.kernel_sandbox_available", lambda: False)
    asked = answer("Cancel")
    qtbot.mouseClick(page.trials.tests.buttons["20 layouts"], LEFT)
    assert "rover" in asked[0] and not page.trials.runner.running
    asked = answer("Cancel")
    click(qtbot, page.trials.tests.games.topLevelItem(0))
    until(lambda: asked)
    assert page.game.player.playback and page.trials.watching.debugger.live is None


def test_results_follow_a_renamed_bot_and_do_not_pass_to_a_new_one_of_its_name(
    qtbot, page, answer, until, monkeypatch, tmp_path
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    tab, document = page.trials.versions, page.workspace.create("ant")
    document.edit(CONTROLLER_FILE, CRASHING.controller)
    qtbot.keyClick(page, KEY.Key_F6)
    until(lambda: page.trials.runner.subject == "ant v1")
    page.workspace.rename(document, "bee")
    page.reports.show_page(tab)
    until(lambda: tab.versions and tab.versions[0].trials)

    asked = answer("Remove")
    page.files.remove.trigger()
    assert "unsaved changes" in asked[0] and document.entry not in page.workspace.entries()
    assert (tmp_path / "Trash" / "files" / "bee" / CONTROLLER_FILE).exists()
    listed = []
    page.trials.archive.versions(page.workspace.create("bee").entry.reference, listed.append)
    assert until(lambda: listed) == [[]]
