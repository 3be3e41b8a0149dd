import csv

import pytest
from PySide6.QtCore import Qt

from engine.tasks.registry import find_task
from engine.tasks.results import Measurement
from studio.experiments.policy import view_model as policy_desk
from studio.experiments.policy.creation import submit
from studio.experiments.policy.drafts import Draft
from studio.experiments.policy.stored_measurements import save_floor, save_measurement
from studio.store.database import Store
from tests.support.model_server import Silence
from tests.support.policy_replies import author

TASK = "tic-tac-toe"
FIRST_FREE = """\
def make_policy(seat):
    def act(obs):
        print("<b>thinking</b>")
        return int(obs["action_mask"].argmax())
    return act
"""
LAST_FREE = FIRST_FREE.replace("argmax()", "nonzero()[0][-1]")
BROKEN = FIRST_FREE.replace("int(obs", "1 // 0 + int(obs")


@pytest.fixture(autouse=True)
def measured_before():
    """So that no test waits for a whole measurement."""
    tag = find_task(TASK).tag
    with Store() as store:
        save_floor(store, tag, -0.9)
        for source, score in ((LAST_FREE, -0.5), (FIRST_FREE, 0.25)):
            save_measurement(store, source, Measurement(TASK, tag, score, score - 0.1, score + 0.1, ()))


def find(qtbot, page, words):
    (query := page.writing.tasks.query).clear()
    qtbot.keyClicks(query, words)
    qtbot.keyClick(query, Qt.Key.Key_Return)


def test_a_policy_is_written_evaluated_watched_and_kept(open_policies, qtbot, click, until, arena_home, answer):
    page = open_policies()
    view, writing = page.writing, page.desk.writing
    assert view.tasks.table.count == 46
    find(qtbot, page, "unavailable")
    assert view.tasks.table.count == 12
    assert writing.listing.task.unavailable in view.obstacle.text() and not view.evaluate.isEnabled()

    find(qtbot, page, TASK)
    view.source.editor.replace_text(BROKEN)
    view.extent.setCurrentIndex(0)
    click(view.buttons[view.evaluate])
    until(lambda: writing.evaluation)
    assert view.report.score.text() == "No score" and "ZeroDivisionError" in view.report.text.toPlainText()
    assert view.source.editor.textCursor().blockNumber() == 3 and list(view.source.editor.findings_by_line()) == [4]

    view.source.editor.replace_text(FIRST_FREE)
    assert view.report.state.text() == "Edited since"
    click(view.buttons[view.evaluate])
    until(lambda: writing.evaluation.source == FIRST_FREE)
    until(lambda: "the random floor of -0.900" in view.report.text.toPlainText())
    assert not view.source.editor.findings_by_line()
    assert view.report.episodes.count == 6 and "<b>thinking</b>" in view.report.output.toPlainText()

    view.report.show_page(view.report.episodes)
    click(view.report.episodes, 3)
    until(lambda: view.episode.film.outcome)
    outcome, player = writing.evaluation.measurement.outcomes[3], view.episode.player
    assert (player.film.outcome.episode, player.film.outcome.score) == (outcome.episode, outcome.score)
    player.seek(0)
    opening = player.view.picture
    player.seek(player.playback.last_tick)
    assert not opening.isNull() and player.view.picture != opening

    view.episode.watch()
    click(view.episode.button)
    assert not view.episode.film.running and player.film is None and view.episode.button.text() == "Watch"

    until(lambda: Draft(arena_home, TASK, "").text == FIRST_FREE)  # With the window open, as after a crash.
    view.source.replace("# A stranger's", trusted=False)
    writing.confined = False
    asked = answer("Cancel")
    click(view.buttons[view.evaluate])
    assert "cannot confine policies" in asked[0] and not writing.evaluating.busy
    view.source.starts.aboutToShow.emit()
    view.source.starts.actions()[-1].trigger()
    assert view.source.editor.text == FIRST_FREE


def test_a_launch_reaches_its_lessons_and_leaderboard(
    open_policies, model_server, arena_home, click, until, answer, choose_path, tmp_path
):
    (folder := arena_home / "models").mkdir(parents=True)
    model_server.model_file(folder)
    model_server.default = author(LAST_FREE, FIRST_FREE, rationale="<i>Why")
    page = open_policies()
    runs, desk = page.runs, page.desk
    runs.new.trigger()
    until(lambda: runs.setup.models.count)
    assert runs.setup.shielded.isChecked() and not runs.setup.start.isEnabled()
    click(runs.setup.models, 0)
    runs.setup.query.setText(TASK)
    click(runs.setup.tasks, 0)
    runs.setup.repeats.setValue(1)
    runs.setup.attempts.setValue(2)
    asked = answer("Start")
    model_server.script(Silence)
    click(runs.setup.start)
    until(lambda: model_server.requests and desk.job)
    click(runs.running.stop)
    until(lambda: desk.job.state == "suspended" and runs.running.start.isVisible())
    answer("Resume")
    click(runs.running.start)
    until(lambda: desk.job and desk.job.state == "finished" and desk.run and desk.run.state == "finished")
    assert "1 model × 1 task × 1 repeat: 1 shielded run" in asked[0]

    page.sections.show_page(page.lessons)
    lessons = page.lessons.content
    until(lambda: lessons.table.count)
    assert lessons.diff.topLevelItemCount() > 2
    click(lessons.approve)
    until(lambda: lessons.table.texts(0)[-1] == "Approved")

    page.sections.show_page(page.leaderboard)
    board = page.leaderboard.content
    until(board.stack.isVisible)
    choose_path(table := tmp_path / "board.csv")
    board.exports[".csv"].trigger()
    until(table.exists)
    (line,) = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert (line["author"], line["rank"], line[TASK]) == (desk.run.record.author, "", "0.25")
    table.write_text("model,score\nother,1\n")
    choose_path(table)
    click(board.compare)
    told = answer("OK")
    until(lambda: told)
    assert "these share 0" in told[0]
    board.show_page(board.views["Habits"])
    click(board.views["Habits"].content.table, 0)
    until(lambda: runs.attempts.isVisible() and runs.attempts.content.table.count == 2)
    attempts = runs.attempts.content
    until(lambda: attempts.table.texts(attempts.table.selected) == ["★ 2", "0.250", "0.500"])
    assert "Rationale: <i>Why" in attempts.reader.content.text.toPlainText()
    attempts.detail.show_page(attempts.texts["Tools"])
    until(lambda: "evaluate" in attempts.texts["Tools"].content.text.text)

    choose_path(tmp_path)
    runs.export.trigger()
    until((exported := tmp_path / f"run-{desk.run.id}" / "attempt_01" / "policy.py").exists)
    assert exported.read_text() == LAST_FREE

    click(attempts.edit)
    assert page.writing.isVisible() and desk.writing.listing.task.name == TASK and not desk.writing.draft.trusted
    click(page.writing.buttons[page.writing.submit])
    page.submitting.name.setText("Ada")
    click(page.submitting.send)
    until(lambda: desk.run and desk.run.record.author == "Ada (person)" and desk.run.record.score == 0.25)
    page.sections.show_page(page.leaderboard)
    board.division.activated.emit(1)
    until(lambda: desk.board.value and [each.author for each in desk.board.value.board.standings] == ["Ada (person)"])


def test_without_a_sandbox_a_submission_runs_only_once_the_user_agrees(
    open_policies, qtbot, click, until, answer, tmp_path, monkeypatch
):
    monkeypatch.setattr(policy_desk, "can_confine_policies", bool)  # It gives False, and can be sent to a process.
    page = open_policies()
    runs, desk, ran = page.runs, page.desk, tmp_path / "ran"
    until(lambda: not desk.writing.confined)
    find(qtbot, page, TASK)
    page.writing.source.editor.replace_text(f"open({str(ran)!r}, 'w').close()\n{BROKEN}")
    asked = answer("Cancel")
    page.writing.submit.trigger()
    assert "cannot confine policies" in asked[0] and page.submitting is None

    with Store() as store:
        waiting = submit(store, "Ada", TASK, BROKEN)
    desk.choose(waiting)
    page.sections.show_page(runs)
    until(runs.running.start.isVisible)
    asked = answer("Cancel")
    click(runs.running.start)
    until(lambda: asked and runs.running.start.isEnabled())
    assert not desk.host.orders

    answer("Run without a sandbox")
    page.writing.submit.trigger()
    page.submitting.name.setText("Ada")
    click(page.submitting.send)
    until(lambda: desk.run and desk.run.state == "finished")
    assert ran.exists()
