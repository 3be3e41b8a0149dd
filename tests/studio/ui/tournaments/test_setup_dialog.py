from studio.tournaments.formats import FORMATS, Gauntlet
from studio.tournaments.records import list_tournaments
from studio.ui.tournaments import setup_dialog
from tests.studio.ui.tournaments.driving import ranking, rows
from tests.support.bots import save
from tests.support.entrants import entered, quitter


def test_a_gauntlet_is_created_from_a_folder_played_and_given_another_seed(
    open_page, tmp_path, qtbot, until, click, choose_path
):
    for strength in (2, 5, 9):
        save(tmp_path / "entries" / f"bot{strength}", quitter(strength))
    (tmp_path / "entries" / "half").mkdir()
    (tmp_path / "entries" / "half" / "notes.py").touch()
    page = open_page()
    page.new.trigger()
    dialog, picker = page.setup, page.setup.picker
    qtbot.keyClicks(dialog.name, "Cup")
    assert not dialog.start.isEnabled()
    choose_path(tmp_path / "entries")
    click(picker.add_folder)
    until(lambda: "About 18 games" in dialog.estimate.text())
    assert picker.problem.text().startswith("half: half in")

    click(picker.table, 0)
    click(picker.remove)
    dialog.format.setCurrentIndex(dialog.format.findData("gauntlet"))
    click(picker.table, 1)
    click(picker.challenger)
    dialog.seeds.setValue(1)
    dialog.workers.setValue(1)
    dialog.seconds.setValue(0.3)
    assert [row[::2] for row in rows(picker.table)[:2]] == [["bot5", "Checked at the start"], ["bot9", "Challenger"]]
    until(lambda: "About 2 games" in dialog.estimate.text())
    click(dialog.start)
    until(lambda: page.running.panel.status_line.text() == "Finished: 2 rated games")
    assert ranking(page) == ["bot9", "bot5"]
    standings = page.results.standings.content
    assert rows(standings.table)[-1][-1].startswith("Failed: half in")

    until(lambda: standings.entrant.replays[2].isVisible() and page.extend.isEnabled())
    click(standings.entrant.replays[2])
    until(lambda: page.results.replay.content.title.text() == "Qualification, seed 2")
    assert page.results.replay.content.player.playback.recording.names == ("bot9", "block")

    page.extend.trigger()
    page.setup.seeds.setValue(2)
    until(lambda: "About 2 games" in page.setup.estimate.text())
    click(page.setup.start)
    until(lambda: page.running.panel.status_line.text() == "Finished: 4 rated games")


def test_without_a_sandbox_nothing_starts_unless_the_user_agrees(open_page, store, monkeypatch, answer, until, click):
    monkeypatch.setattr(setup_dialog, "kernel_sandbox_available", lambda: False)
    page = open_page()
    page.new.trigger()
    page.setup.name.setText("Cup")
    next(action for action in page.setup.picker.library_menu.actions() if action.text() == "All samples").trigger()
    until(page.setup.start.isEnabled)
    asked = answer("Cancel")
    click(page.setup.start)
    assert "full access" in asked[0]
    assert page.setup.start.isEnabled() and not list_tournaments(store) and not page.running.runs


def test_cancelling_just_after_start_plays_nothing(open_page, store, until, click):
    entered(store, map(quitter, (1, 2)))
    page = open_page()
    dialog, started = page.set_up(page.model.snapshot), []
    dialog.entered.connect(lambda *_: started.append(True))
    dialog.seeds.setValue(2)
    click(dialog.start)
    dialog.reject()
    until(lambda: page.model.snapshot.tournament.terms.seeds == 2)
    assert not started
    assert page.running.panel.status_line.text() == "Stopped, with more to play"


def test_a_registered_format_is_offered_with_its_description_and_challengers(open_page, monkeypatch):
    monkeypatch.setitem(FORMATS, "siege", type("Siege", (Gauntlet,), {"title": "Siege", "description": "Hold out."})())
    dialog = open_page().set_up()
    assert not dialog.picker.challenger.isVisible()
    dialog.format.setCurrentText("Siege")
    assert (dialog.terms.format, dialog._description.text()) == ("siege", "Hold out.")
    assert dialog.picker.challenger.isVisible()
