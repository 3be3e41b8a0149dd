from studio.ui.widgets.plain_text import PlainText


def test_a_very_long_line_is_shown_in_pieces_and_copied_whole(qtbot, qapp):
    qtbot.addWidget(view := PlainText("Prompt"))
    view.show_text(text := "<b>x</b> " * 4000)
    qtbot.waitUntil(lambda: view.toPlainText().replace("\n", "") == text)
    assert max(map(len, view.toPlainText().split("\n"))) <= 8000
    view.copy_all()
    assert qapp.clipboard().text() == text


def test_a_stream_that_starts_again_replaces_what_was_shown(qtbot):
    qtbot.addWidget(view := PlainText("Reply", follow=True))
    for text in ("one", "one two", "other"):
        view.show_text(text)
        assert view.toPlainText() == text
