import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextCharFormat
from PySide6.QtWidgets import QApplication, QDialog, QToolTip

from engine.bot import CONTROLLER_FILE, ROBOT_FILE

Key, CTRL, ALT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
LEFT = Qt.MouseButton.LeftButton
PATIENCE = 60_000


@pytest.fixture
def page(launch, qtbot):
    page = launch()
    page.workspace.create("mine")
    qtbot.waitUntil(lambda: page.problems.findings == [], timeout=PATIENCE)
    return page


def place(page, file, before, length=0):
    page.editors.show_file(file)
    editor = page.editors.code
    start = editor.text.index(before)
    editor.setTextCursor(editor.span(start, start + length))
    return editor


def choose(qtbot, page, typed, expected):
    popup, editor = page.assist.completer.popup, page.editors.code
    qtbot.keyClicks(editor, typed)
    qtbot.waitUntil(lambda: popup.isVisible() and popup.current.label == expected, timeout=PATIENCE)
    qtbot.waitUntil(lambda: bool(popup.help.text() or popup.current.hint), timeout=PATIENCE)
    qtbot.keyClick(editor, Key.Key_Return)


def wait_for(qtbot, page, *rules):
    qtbot.waitUntil(lambda: tuple(each.rule for each in page.problems.findings) == rules, timeout=PATIENCE)


def underlined(editor):
    wavy = QTextCharFormat.UnderlineStyle.WaveUnderline
    return [each.cursor.selectedText() for each in editor.extraSelections() if each.format.underlineStyle() == wavy]


def hover(qtbot, editor, word, *expected):
    start = editor.text.index(word)
    point = editor.cursorRect(editor.span(start, start)).center() + QPoint(12, 0)
    QApplication.sendEvent(
        editor.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, editor.viewport().mapToGlobal(point))
    )
    qtbot.waitUntil(lambda: all(text in QToolTip.text() for text in expected), timeout=PATIENCE)


def test_a_part_and_a_line_of_code_are_written_by_completion(qtbot, page):
    editor = place(page, ROBOT_FILE, "<freejoint")
    qtbot.keyClicks(editor, "<!-- ")
    editor.insertPlainText("🤖 -->")
    for typed, expected in (("<ge", "geom"), (" mat", "material"), ("tu", "tungsten")):
        choose(qtbot, page, typed, expected)
    assert '--><geom material="tungsten"<freejoint' in editor.text
    editor = place(page, CONTROLLER_FILE, "forward = ")
    for typed, expected in (("np.hyp", "hypot"), ('(obs["my_ro', "my_roll"), (']); {"ri', "right")):
        choose(qtbot, page, typed, expected)
    assert 'np.hypot(obs["my_roll"]); {"right"forward' in editor.text
    qtbot.keyClicks(editor, " ")
    qtbot.keyClick(editor, Key.Key_Space, CTRL)
    qtbot.waitUntil(page.assist.completer.popup.isVisible, timeout=PATIENCE)
    qtbot.keyClick(editor, Key.Key_Escape)
    assert not page.assist.completer.popup.isVisible()


def test_enter_is_a_new_line_after_a_bracket_a_string_or_a_whole_word(qtbot, page):
    editor, completer = place(page, CONTROLLER_FILE, "\nimport"), page.assist.completer
    answers, answered = [], completer._answered
    completer._answered = lambda *answer: answers.append(answered(*answer))
    for typed in ("x = [", '"a"', "+ abs"):
        answers.clear()
        qtbot.keyClicks(editor, typed)
        qtbot.waitUntil(lambda: bool(answers), timeout=PATIENCE)
        qtbot.keyClick(editor, Key.Key_Return)
    assert 'x = [\n"a"\n+ abs\n\nimport' in editor.text


def test_a_fault_is_underlined_explained_and_fixed_in_one_undo_step(qtbot, page):
    editor = place(page, ROBOT_FILE, "aluminum", len("aluminum"))
    good, menu = editor.text, page.assist.fix_menu
    editor.insertPlainText("aluminium")
    wait_for(qtbot, page, "material-unknown")
    broken = editor.text
    assert underlined(editor) == ['material="aluminium"']
    hover(qtbot, editor, "aluminium", "There is no material", "Sets density and friction")
    qtbot.keyClick(editor, Key.Key_Period, CTRL)
    qtbot.waitUntil(menu.isVisible, timeout=PATIENCE)
    qtbot.keyClick(menu, Key.Key_Return)
    qtbot.waitUntil(lambda: editor.text == good, timeout=PATIENCE)
    wait_for(qtbot, page)
    editor.undo()
    assert editor.text == broken

    wait_for(qtbot, page, "material-unknown")
    qtbot.waitUntil(lambda: "Fix…" in page.problems.links(0), timeout=PATIENCE)
    qtbot.mouseClick(page.problems.viewport(), LEFT, pos=page.problems.links(0)["Fix…"].center())
    qtbot.waitUntil(menu.isVisible, timeout=PATIENCE)
    editor.insertPlainText(" ")
    with qtbot.waitSignal(page.services.announced, timeout=PATIENCE):
        qtbot.keyClick(menu, Key.Key_Return)
    assert "aluminium" in editor.text, "a fix for older text must not be applied"

    qtbot.waitUntil(lambda: page.assist._checked.bot.xml == editor.text, timeout=PATIENCE)
    page.problems.setFocus()
    qtbot.keyClick(page.problems, Key.Key_Period, CTRL)
    qtbot.waitUntil(menu.isVisible, timeout=PATIENCE)
    qtbot.keyClick(menu, Key.Key_Return)
    wait_for(qtbot, page)


def test_a_rejection_is_underlined_and_links_to_its_rule(qtbot, page):
    editor = place(page, CONTROLLER_FILE, "0.8", 3)
    editor.insertPlainText("eval('1')")
    wait_for(qtbot, page, "builtin")
    assert underlined(editor) == ["eval"]
    hover(qtbot, editor, "my_yaw", "Heading of the root")
    qtbot.keyClick(editor, Key.Key_F1)
    reference = page.assist.reference
    assert reference.isVisible() and "ring_out" in reference.page.toPlainText()
    qtbot.keyClicks(reference.query, "tungsten")
    qtbot.waitUntil(lambda: "19,300" in reference.page.toPlainText())
    qtbot.mouseClick(page.problems.viewport(), LEFT, pos=page.problems.links(0)["Rule"].center())
    assert "No variable or attribute is named" in reference.page.toPlainText()
    reference.close()
    qtbot.waitUntil(lambda: not page.findChildren(QDialog))
    assert page.assist.reference is None
    qtbot.mouseClick(page.problems.viewport(), LEFT, pos=page.problems.links(0)["Rule"].center())
    assert page.assist.reference.isVisible()
    page.assist.reference.close()


def test_matches_are_tinted_as_they_scroll_into_view(page):
    editor = place(page, CONTROLLER_FILE, "import")
    editor.replace_text("# turn\n" * 1000)
    page.assist.find.begin(replacing=False)
    page.assist.find.query.setText("turn")
    for line in (1, 500, 1000):
        editor.go_to_line(line)
        tinted = {each.cursor.blockNumber() for each in editor.extraSelections() if each.cursor.hasSelection()}
        lowest = min(999, editor.cursorForPosition(editor.viewport().rect().bottomLeft()).blockNumber())
        assert tinted >= set(range(editor.firstVisibleBlock().blockNumber(), lowest + 1)) and len(tinted) < 200


def test_find_replace_comment_and_go_to_line(qtbot, page, answer):
    editor, find = place(page, CONTROLLER_FILE, "import"), page.assist.find
    editor.replace_text(text := "# 🤖\nturn = Turn + turns\nturn(1)\n")
    editor.go_to_line(1)
    qtbot.keyClick(editor, Key.Key_H, CTRL)
    qtbot.keyClicks(find.query, "turn")
    assert (find.count.text(), editor.textCursor().selectedText()) == ("1 of 4", "turn")
    qtbot.keyClick(find.query, Key.Key_Return)
    assert (find.count.text(), editor.textCursor().selectedText()) == ("2 of 4", "Turn")
    for key, count in ((Key.Key_W, "2 of 3"), (Key.Key_C, "2 of 2"), (Key.Key_R, "2 of 2")):
        qtbot.keyClick(find.query, key, ALT)
        assert find.count.text() == count
    qtbot.keyClick(find.query, Key.Key_F3)
    assert find.count.text() == "1 of 2"
    find.query.setText("t(ur")
    assert find.count.text() == "Bad pattern"
    qtbot.keyClicks(find.query, ")n")
    qtbot.keyClicks(find.replacement, "$1ge")
    qtbot.keyClick(find.replacement, Key.Key_Return, CTRL | ALT)
    assert editor.text == "# 🤖\nurge = Turn + turns\nurge(1)\n"
    editor.undo()
    assert editor.text == text
    qtbot.keyClick(find.query, Key.Key_Escape)
    assert find.isHidden() and editor.hasFocus()
    editor.go_to_line(3)
    qtbot.keyClick(editor, Key.Key_Slash, CTRL)
    assert editor.text == text.replace("turn(", "# turn(")
    answer("2")
    qtbot.keyClick(editor, Key.Key_G, CTRL)
    assert editor.textCursor().blockNumber() == 1
