from studio.bots.debugger.inspector import OBSERVATION, VARIABLES
from tests.studio.ui.design.report_tabs import CRASHING, KEY, LEFT, calls_shown, click


def test_a_run_is_debugged_at_the_cursor_and_plotted(qtbot, with_bot, until):
    page = with_bot(CRASHING)
    debug, player = page.debugger.tab, page.game.player
    qtbot.keyClick(page, KEY.Key_F5)
    until(page.game.view.jump.isVisible)
    page.reports.show_page(debug)
    qtbot.mouseClick(page.game.view.jump, LEFT)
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
