from dataclasses import replace

from studio.background.workers import Workers
from studio.tournaments import run_job
from studio.tournaments.formats import Format
from studio.tournaments.records import get_tournament, list_tournaments
from studio.tournaments.runner import Runner, is_running
from studio.tournaments.stage import read_stage
from studio.ui.tournaments import setup
from tests.studio.ui.tournaments.driving import ranking, rows, run_on_a_full_disk
from tests.support.bots import save
from tests.support.entrants import SHORT, entered, quitter


def test_a_gauntlet_is_created_from_a_folder_played_and_given_another_seed(
    open_page, tmp_path, qtbot, until, click, choose_path
):
    for strength in (2, 5, 9):
        save(tmp_path / "entries" / f"bot{strength}", quitter(strength))
    (tmp_path / "entries" / "half").mkdir()
    (tmp_path / "entries" / "half" / "notes.py").touch()
    page = open_page()
    page.new.trigger()
    dialog, field = page.setup, page.setup.field
    qtbot.keyClicks(dialog.name, "Cup")
    assert not dialog.start.isEnabled()
    choose_path(tmp_path / "entries")
    click(field.add_folder)
    until(lambda: "About 18 games" in dialog.estimate.text())
    assert field.problem.text().startswith("half: half in")

    click(field.table, 0)
    click(field.remove)
    dialog.format.setCurrentIndex(list(Format).index(Format.GAUNTLET))
    click(field.table, 1)
    click(field.challenger)
    dialog.seeds.setValue(1)
    dialog.workers.setValue(1)
    dialog.seconds.setValue(0.3)
    assert [row[::2] for row in rows(field.table)[:2]] == [["bot5", "Checked at the start"], ["bot9", "Challenger"]]
    until(lambda: "About 2 games" in dialog.estimate.text())
    click(dialog.start)
    until(lambda: page.running.state.text() == "Finished: 2 rated games")
    assert ranking(page) == ["bot9", "bot5"]
    standings = page.results.standings.content
    assert rows(standings.table)[-1][-1].startswith("Failed: half in")

    until(lambda: standings.entrant.rounds[2].isVisible() and page.extend.isEnabled())
    click(standings.entrant.rounds[2])
    until(lambda: page.results.replay.content.title.text() == "Qualification, seed 2")
    assert page.results.replay.content.player.playback.recording.names == ("bot9", "block")

    page.extend.trigger()
    page.setup.seeds.setValue(2)
    until(lambda: "About 2 games" in page.setup.estimate.text())
    click(page.setup.start)
    until(lambda: page.running.state.text() == "Finished: 4 rated games")


def test_without_a_sandbox_nothing_starts_unless_the_user_agrees(open_page, store, monkeypatch, answer, until, click):
    monkeypatch.setattr(setup, "kernel_sandbox_available", lambda: False)
    page = open_page()
    page.new.trigger()
    page.setup.name.setText("Cup")
    next(action for action in page.setup.field.shelves.actions() if action.text() == "All samples").trigger()
    until(page.setup.start.isEnabled)
    asked = answer("Cancel")
    click(page.setup.start)
    assert "full access" in asked[0]
    assert page.setup.start.isEnabled() and not list_tournaments(store) and not page.running.runs


def test_a_run_is_paused_cancelled_and_closed_on_without_losing_a_game(open_page, store, until, click, answer):
    tournament = entered(store, map(quitter, (1, 2, 3)), replace(SHORT, seeds=500))
    page = open_page()
    panel = page.running
    click(panel.start)
    until(lambda: "left" in panel.state.text())
    click(panel.pause)
    assert panel.state.text().startswith("Paused")
    click(panel.stop)
    until(lambda: not panel.runs and panel.start.isVisible())
    assert not panel.trouble.isVisible()
    kept = read_stage(store, tournament).counts["played"]

    click(panel.start)
    until(lambda: len(page.watch.survey.outcomes) > kept)
    asked = answer("Cancel")
    assert not page.window().close()
    assert "still running" in asked[0]
    answer("Stop and close")
    assert page.window().close()
    assert not is_running(store, tournament)
    counts = read_stage(store, tournament).counts
    assert set(counts) == {"played", "pending"} and counts["played"] > kept > 0


def test_a_nearly_full_disk_pauses_with_the_reason_and_offers_a_way_on(open_page, store, monkeypatch, until, click):
    entered(store, map(quitter, (1, 2)))
    page = open_page()
    with monkeypatch.context() as patch:
        patch.setattr(run_job, "_run", run_on_a_full_disk)
        click(page.running.start)
        until(page.running.drop.isVisible)
    assert "is free on the disk" in page.running.trouble.text()
    click(page.running.drop)
    until(lambda: page.running.state.text().startswith("Finished"))
    assert not get_tournament(store, "cup").terms.keep_recordings

    page.results.open_fixture(1)
    until(lambda: page.results.replay.content.player.playback)


def test_a_staged_tournament_run_elsewhere_shows_live_and_each_stage_can_be_chosen(open_page, store, qtbot, until):
    tournament = entered(store, map(quitter, (1, 2)), replace(SHORT, format=Format.STAGED))
    page = open_page()

    def look(progress):
        if progress.done == 2 and progress.total > 2:
            until(lambda: page.running.state.text() == "Running in another window or command: 2 of 22")
            assert not page.running.start.isVisible() and not page.extend.isEnabled()

    with Workers(2) as pool:
        Runner(store, tournament, pool, look).run()
    until(lambda: page.running.state.text() == "Finished: 22 rated games")
    assert page.stage.currentText() == "Champion Round"
    qtbot.keyClicks(page.stage, "Top")
    until(lambda: page.running.state.text() == "Finished: 2 rated games")


def test_cancelling_just_after_start_plays_nothing(open_page, store, until, click):
    entered(store, map(quitter, (1, 2)))
    page = open_page()
    dialog, started = page.set_up(page.watch.survey), []
    dialog.entered.connect(lambda *_: started.append(True))
    dialog.seeds.setValue(2)
    click(dialog.start)
    dialog.reject()
    until(lambda: page.watch.survey.tournament.terms.seeds == 2)
    assert not started
    assert page.running.state.text() == "Stopped, with more to play"
