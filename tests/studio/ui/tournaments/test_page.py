import threading

from PySide6.QtWidgets import QDialog

from studio.tournaments import rulings


def is_polling():
    return any(thread.name == "LiveQuery" for thread in threading.enumerate())


def test_the_hidden_page_reads_nothing_and_catches_up_when_it_is_shown(cup, store, qtbot, until):
    assert is_polling()
    cup.hide()
    until(lambda: not is_polling())
    rulings.disqualify(store, cup.model.chosen, "bot2", "late")
    qtbot.wait(1000)
    assert not cup.model.snapshot.rulings
    cup.show()
    until(lambda: cup.model.snapshot.rulings and cup.model.up_to_date)


def test_closed_dialogs_are_deleted_and_hear_no_more_of_their_work(cup, qapp, until, click):
    dialog = cup.set_up()
    picker = dialog.picker
    picker.add(["pusher"])
    dialog.reject()
    assert cup.setup is None
    click(cup.results.standings.content.entrant.disqualify)
    qapp.activeModalWidget().reject()
    until(lambda: not cup.findChildren(QDialog) and not picker._task._running)
    assert not picker.submissions and not cup.model.snapshot.rulings
