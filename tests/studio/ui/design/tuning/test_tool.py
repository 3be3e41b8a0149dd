from PySide6.QtCore import QPointF, QSettings, Qt

from engine.match.game import BLOCK
from studio.background.streaming_job import JobState
from studio.bots.tuning.plan import Effect, Tuning
from studio.ui.design.tuning.review_dialog import ReviewDialog
from studio.ui.design.tuning.setup_dialog import Choices, SetupDialog
from tests.studio.ui.design.report_tabs import KEY, LEFT
from tests.support.thorough import thorough
from tests.support.tunable_bots import tunable


@thorough
def test_a_number_is_marked_tuned_with_a_break_and_accepted_over_an_edit(qtbot, with_bot, until):
    page = with_bot(tunable(top="NERVE = 2"))
    tool, tab, document = page.tuning, page.tuning.tab, page.workspace.current
    page.reports.show_page(tab)
    page.editors.go_to("controller.py", 1)
    editor = page.editors.code
    qtbot.keyClick(editor, KEY.Key_F9, Qt.KeyboardModifier.ShiftModifier)
    until(lambda: editor.textCursor().selectedText() == "1 to 4")
    qtbot.keyClicks(editor, "0 to")
    until(lambda: "tune-mark" in [finding.rule for finding in page.problems.findings])
    qtbot.keyClicks(editor, " 9")
    until(lambda: tab.numbers.count and tab.numbers.texts(0) == ["NERVE", "0 to 9", "2"])

    qtbot.keyClick(page, KEY.Key_F9)
    dialog = until(lambda: page.findChild(SetupDialog))
    dialog.minutes.setValue(2)
    qtbot.mouseClick(dialog.start, LEFT)
    assert tool.run.plan.minutes == 2 and len(tool.run.plan.opponents) > 1
    qtbot.mouseClick(tab.panel.cancel, LEFT)
    until(lambda: "Stopped" in tab.summary.text() and tab.panel.resume.isVisible())

    tool.start(document, Tuning(document.bot, (BLOCK,), games=20, max_t=6))
    qtbot.mouseClick(tab.panel.pause, LEFT)
    assert tool.run.job.state is JobState.PAUSED and "Paused" in tab.summary.text()
    assert "is still being tuned" in page.running_work()[0]
    qtbot.mouseClick(tab.panel.resume, LEFT)
    document.edit("controller.py", edited := f"# mine\n{document.bot.controller}")
    until(lambda: not tool.run.job.running)
    assert "Better by 50" in tab.summary.text() and document.bot.controller == edited
    until(lambda: tab.figure.sheet.picture)

    qtbot.mouseClick(tab.buttons["Review changes…"], LEFT)
    review = until(lambda: page.findChild(ReviewDialog))
    assert "Your edits" in review.note.text()
    qtbot.mouseClick(review.accept_button, LEFT)
    assert document.bot.controller == edited.replace("= 2", f"= {tool.run.job.result.effects[0].new}") != edited
    editor.undo()
    assert document.bot.controller == edited


def test_the_set_up_dialog_starts_with_its_last_choices(with_bot, tmp_path):
    page, chosen = with_bot(tunable()), []
    settings, entries = QSettings(str(tmp_path / "choices.ini"), QSettings.Format.IniFormat), page.workspace.entries()
    first = SetupDialog(page, settings, entries, 2)
    for item in first.opponent_list.top_items():
        item.setCheckState(0, Qt.CheckState.Unchecked)
    assert not first.start.isEnabled()
    first.opponent_list.top_items()[1].setCheckState(0, Qt.CheckState.Checked)
    first.minutes.setValue(2.5)
    first.seconds.setValue(20)
    first.cluster.setText("tcp://scheduler:8786")
    first.accept()
    settings.sync()

    second = SetupDialog(page, settings, entries, 2)
    second.chosen.connect(chosen.append)
    second.accept()
    assert chosen == [Choices([entries[1]], 2.5, 2000, "tcp://scheduler:8786")]


def test_the_whole_chart_is_in_view_in_the_watch_layout_of_a_small_window(page, until):
    tab, sheet = page.tuning.tab, page.tuning.tab.figure.sheet
    page.window().resize(952, 500)
    until(lambda: page.window().width() == 952)
    page.docks.switch_to("watch")
    page.reports.show_page(tab)
    until(lambda: not page.tuning._listing.busy)
    tab.show_chart([Effect("CRUISE", "controller.py", 1, (), 1, 7, 3.5, 4.25, 0.1, 0.02, 0.2, 0.3)])
    until(lambda: sheet.picture)
    assert sheet.width() <= tab.figure.viewport().width() < 500
    spot = next(each for each in sheet.picture.spots if "+10 points" in each.tip)
    scale = sheet.width() / tab.figure.screen_for(tab.figure.size()).width
    assert sheet.spot_at(QPointF(spot.x, spot.y) * scale) == spot
