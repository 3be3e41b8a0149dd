from PySide6.QtCore import Qt

from engine.bot import CONTROLLER_FILE
from engine.match.result import PREVIEW
from studio.store.database import Store
from studio.ui.design.testing.opponents_dialog import OpponentsDialog
from studio.ui.design.versions.diff_dialog import DiffDialog
from tests.studio.ui.design.report_tabs import CRASHING, KEY, LEFT, click
from tests.support.thorough import thorough


def test_a_preview_is_labelled_and_leaves_no_result(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    qtbot.keyClick(page, KEY.Key_F5, Qt.KeyboardModifier.ControlModifier)
    until(page.game.view.jump.isVisible)
    assert page.game.player.viewport.notice == PREVIEW and page.game.view.verdict.text().startswith(PREVIEW)
    page.reports.show_page(page.versions.tab)
    (version,) = until(lambda: page.versions.tab.versions)
    with Store() as store:
        assert not version.tests and store.value("SELECT count(*) FROM games") == 0


@thorough
def test_versions_are_compared_and_restored_without_losing_unsaved_text(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    tab, document = page.versions.tab, page.workspace.current
    qtbot.keyClick(page, KEY.Key_F5)
    until(page.game.view.jump.isVisible)
    page.reports.show_page(tab)
    until(lambda: tab.versions and tab.versions[0].tests)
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
    opponents = page.findChild(OpponentsDialog)
    opponents.seconds.setValue(1)
    qtbot.mouseClick(opponents.start, LEFT)
    until(lambda: page.tests.runner.report and not page.tests.runner.running)
    assert "Better than v1?  ·  Better after" in page.tests.tab.summary.text()

    caveat = page.tests.tab.caveat
    assert not caveat.text()
    document.revert()
    assert caveat.text() == "Edited since"
    page.workspace.create("ant")
    assert caveat.text() == "Of another bot"


def test_results_follow_a_renamed_bot_and_do_not_pass_to_a_new_one_of_its_name(
    qtbot, page, answer, until, monkeypatch, tmp_path
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    tab, document = page.versions.tab, page.workspace.create("ant")
    document.edit(CONTROLLER_FILE, CRASHING.controller)
    qtbot.keyClick(page, KEY.Key_F6)
    until(lambda: page.tests.runner.subject == "ant v1")
    page.workspace.rename(document, "bee")
    page.reports.show_page(tab)
    until(lambda: tab.versions and tab.versions[0].tests)

    asked = answer("Remove")
    page.files.remove.trigger()
    assert "unsaved changes" in asked[0] and document.entry not in page.workspace.entries()
    assert (tmp_path / "Trash" / "files" / "bee" / CONTROLLER_FILE).exists()
    listed = []
    page.version_store.versions(page.workspace.create("bee").entry.reference, listed.append)
    assert until(lambda: listed) == [[]]


def test_the_text_in_the_editor_is_named_and_a_listed_version_renamed(qtbot, page, answer, until):
    tab = page.versions.tab
    page.reports.show_page(tab)
    answer("<b>heavy</b>")
    page.versions.name.trigger()
    until(lambda: tab.versions)
    assert tab.rows.topLevelItem(0).text(0).startswith("v1 (<b>heavy</b>)")
    page.workspace.current.edit(CONTROLLER_FILE, "# another text")
    tab.rows.topLevelItem(0).setSelected(True)
    answer("light")
    qtbot.mouseClick(tab.name, LEFT)
    until(lambda: [version.name for version in tab.versions] == ["v1 (light)"])
