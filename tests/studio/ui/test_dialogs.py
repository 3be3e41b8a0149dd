from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtWidgets import QWidget

from studio.background.events import Event
from studio.background.task import Task
from studio.ui.dialogs import Dialog, ask_path, typed_path


def test_a_closed_dialog_is_deleted_and_hears_nothing_more(qtbot):
    qtbot.addWidget(parent := QWidget())
    dialog, event, heard, posted = Dialog(parent), Event(), [], []
    dialog.listen(event, heard.append)
    with ThreadPoolExecutor(1) as thread:
        dialog.own(Task(thread, posted.append, heard.append)).run(lambda: "late", heard.append)
    event.emit("open")
    dialog.reject()
    event.emit("closed")
    posted.pop()()
    assert heard == ["open"]
    qtbot.waitUntil(lambda: not parent.findChildren(Dialog))


def test_a_file_dialog_opens_where_the_last_file_was_chosen(qtbot, choose_path, tmp_path):
    qtbot.addWidget(parent := QWidget())
    (first := tmp_path / "part.stl").touch()
    choose_path(first)
    assert ask_path(parent, "Import") == first
    choose_path("bot.zip")
    assert ask_path(parent, "Export", save_as="bot.zip") == tmp_path / "bot.zip"


def test_a_saved_file_gets_its_suffix_even_if_its_name_has_a_dot(qtbot, choose_path, answer, tmp_path):
    qtbot.addWidget(parent := QWidget())

    def save_as(typed):
        choose_path(tmp_path / typed)
        return ask_path(parent, "Save", "Tables (*.csv *.txt)", save_as="roster.csv")

    assert save_as("cup 1.2") == tmp_path / "cup 1.2.csv"
    assert save_as("cup.TXT") == tmp_path / "cup.TXT"
    (tmp_path / "cup 1.2.csv").touch()
    asked = answer("Cancel")
    assert save_as("cup 1.2") is None and "already exists" in asked[0]


def test_a_typed_path_starts_at_home_whatever_follows_a_tilde():
    assert typed_path(" ~/site ") == typed_path("site") == Path.home() / "site"
    assert typed_path("~no-such-user") == Path.home() / "~no-such-user"
