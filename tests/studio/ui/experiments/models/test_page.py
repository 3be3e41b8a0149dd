import json
import multiprocessing
import threading

import pytest
from PySide6.QtWidgets import QSplitter

from harnesses.design.contract import Options
from studio.experiments.common.model_library import save_model
from studio.experiments.design.plans import RunPlan
from studio.experiments.design.runs import create_run
from studio.experiments.policy.creation import submit
from studio.store.locks import claimed, set_state
from studio.ui.dialogs import Dialog
from studio.ui.experiments.models.setup import StudyDialog
from studio.ui.experiments.models_dialog import ModelsDialog
from tests.studio.ui.tournaments.driving import MARKUP, rows
from tests.support.file_keyring import BACKEND
from tests.support.model_server import Say
from tests.support.replies import OVERWEIGHT, crasher, reply
from tests.support.stored_studies import MadeUpStudy
from tests.support.thorough import thorough

KEY = "secret-0123456789"


@thorough
def test_a_study_is_planned_stopped_resumed_and_read(
    open_page, model_server, qtbot, click, until, answer, choose_path, tmp_path
):
    save_model(model_server.model(name="odd", model="openai/odd"), replace=False)
    model_server.script(reply(OVERWEIGHT), Say(MARKUP, ending="stalled"), reply(crasher(), design_rationale=MARKUP))
    page = open_page()
    page.new.trigger()
    setup, view_model = page.findChild(StudyDialog), page.view_model
    until(lambda: setup.models.count)
    click(setup.models, 0)
    qtbot.keyClicks(setup.name, MARKUP)
    setup.repeats.setValue(1)
    setup.arms.current.calls.setValue(2)
    asked = answer("Start")
    click(setup.start)
    until(
        lambda: view_model.experiment and page.tabs.runs.built and page.tabs.runs.built.stream.toPlainText() == MARKUP
    )
    assert "Cap: $25.00" in asked[0]
    assert "The cost of odd is unknown" in asked[0]
    assert "$" not in page.panel.status_line.text()

    click(page.panel.pause)
    assert rows(page.tabs.runs.content.table)[0][5:7] == ["unknown", "Paused"]
    asked = answer("Cancel")
    assert not page.window().close()
    assert "still running" in asked[0]
    answer("Stop and close")
    assert page.window().close()

    page = open_page()
    view_model = page.view_model
    assert view_model.experiment.state == "suspended"
    answer("Resume")
    click(page.panel.resume)
    until(
        lambda: (
            view_model.experiment.state == "finished" and view_model.history.value and view_model.history.value.artifact
        )
    )
    assert len(model_server.requests) == 3

    click(page.tabs.runs.content.details)
    view = page.tabs.revisions.content
    assert rows(view.table) == [["1", "Anvil", "Invalid", ""], ["2", "★ Crasher 3", "Not qualified", "6–0"]]
    assert f"Rationale\n{MARKUP}" in view.design.content.text.toPlainText()
    until(lambda: view.design.content.robot.mass.value)
    view.detail.show_page(view.games)
    until(lambda: view.games.content.seeds.count() == 3)
    view.detail.show_page(view.changes)
    lines = view.changes.content.lines
    until(lambda: any("assert obs" in item.text(1) and "+" in item.text(0) for item in lines.top_items()))
    view.detail.show_page(view.texts["Prompt"])
    until(lambda: view.texts["Prompt"].content.text.text == model_server.requests[2].prompt)

    page.tabs.show_page(page.tabs.results)
    analyses = page.tabs.results.content.analyses
    analyses.choose("cells")
    until(lambda: analyses.result)
    assert [cell[:1] + cell[4:9] for cell in rows(analyses.table)] == [["odd", "1", "0", "2", "0%", "–"]]
    choose_path(path := tmp_path / "study.json")
    page.exports[".json"].trigger()
    until(lambda: not page.services.unfinished)
    assert json.loads(path.read_text())["cost_usd"] is None

    page.tabs.show_page(page.tabs.revisions)
    click(view.workbench)
    workspace = page.services.workspace
    assert (workspace.current.entry.origin, workspace.current.bot.digest) == ("own", crasher().digest)
    assert not workspace.trusts(workspace.current)
    page.window().show_page("Models")
    click(view.tournament)
    shown = page.parentWidget().currentWidget
    until(lambda: shown() is not page and shown().setup)
    field = shown().setup.picker
    until(lambda: crasher().digest in [each.bot.digest for each in field.submissions])
    shown().setup.reject()


def test_the_census_fills_in_and_a_record_leads_to_its_games(open_page, store, until):
    study, bots = MadeUpStudy(store), [crasher(1), crasher(2)]
    study.design(1, bots[0]), study.design(1, bots[1]), study.meet(bots), study.finish(1, 1)
    tabs = open_page().tabs
    until(lambda: tabs.tabs.isTabVisible(tabs.stack.indexOf(tabs.results)))
    tabs.show_page(tabs.results)
    analyses = tabs.results.content.analyses
    analyses.choose("designs")
    until(lambda: analyses.result and analyses.result.rows)
    analyses.table.opened.emit(1)
    view = tabs.revisions.content
    until(lambda: view.table.selected == 1)
    view.detail.show_page(view.games)
    assert view.opponent.itemText(1) == "0–6 against 1. Crasher 1"
    view.opponent.setCurrentIndex(1), view.opponent.activated.emit(1)
    seeds = view.games.content.seeds
    until(lambda: seeds.count() == 6)
    assert all(seeds.itemText(index).startswith("Lost") for index in range(6))

    store.write("DELETE FROM recordings")
    view.table.selectRow(0)
    assert view.opponent.currentIndex() == 0, "revision 1 did not play itself"
    view.opponent.setCurrentIndex(1), view.opponent.activated.emit(1)
    until(lambda: view.games.content.replay and seeds.itemText(0).startswith("Won"))
    assert view.games.content.player.viewport.placeholder == "Its recording was dropped."


def test_a_divider_in_a_tab_that_is_built_late_is_remembered(open_page, store, until):
    MadeUpStudy(store).design(1, crasher(1))

    def divider(page):
        until(lambda: page.tabs.runs.built and page.tabs.runs.built.table.count)
        return page.tabs.runs.built.findChild(QSplitter)

    first = divider(page := open_page())
    first.moveSplitter(first.sizes()[0] + 150, 1)
    sizes = first.sizes()
    assert page.window().close()
    assert divider(open_page()).sizes() == pytest.approx(sizes, abs=10)


def test_a_key_goes_to_an_unfamiliar_host_only_after_one_yes(
    open_page, model_server, click, until, answer, monkeypatch, arena_home
):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", BACKEND)
    host = f"127.1:{model_server.server_port}"  # The scripted server, by a name that is not known as loopback.
    model_server.default = "OK"
    page = open_page()
    page.edit_models.trigger()
    click((models := page.findChild(ModelsDialog)).add_server)
    models.editor.setPlainText(f"model: openai/odd\napi_base: http://{host}/v1\napi_key: {KEY}\n")
    click(models.save)
    until(lambda: models.key.text() == "MY_LOCAL_MODEL_MODEL_KEY is not set")
    answer(KEY)
    click(models.keyring)
    until(lambda: models.key.text().endswith("from the keyring"))

    asked = answer("Cancel")
    click(models.test)
    until(lambda: asked)
    assert host in asked[0]
    assert not model_server.requests
    answer("Send it")
    for count in (1, 2):
        click(models.test)
        until(lambda count=count: len(model_server.requests) == count and "cost unknown" in models.outcome.text())
    assert model_server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert not [path for path in arena_home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
    models.reject()


def test_a_run_from_the_command_line_shows_and_so_does_its_death(open_page, model_server, store, until):
    page = open_page()
    run = create_run(store, RunPlan("sh", model_server.model(), Options(2)))
    with claimed(store, "runs", run, "It"):
        set_state(store, "runs", run, "running")
        until(lambda: page.panel.status_line.text().startswith("Running in another window or command"))
        assert page.panel.resume.isHidden()
    until(page.panel.resume.isVisible)
    assert "ended unexpectedly" in page.panel.problem.text()
    assert not page.exports[".csv"].isEnabled()


@pytest.mark.parametrize("title", ["Models", "Policies"])
def test_a_hidden_page_stops_polling_and_catches_up_when_shown(open_page, model_server, store, until, title):
    page = open_page(title)
    assert polling_threads()
    page.hide()
    until(lambda: not polling_threads())
    create_run(store, RunPlan("sh", model_server.model(), Options(2)))
    submit(store, "Ada", "kuhn-poker", "x = 1")
    page.show()
    until(lambda: page.view_model.run)


def polling_threads():
    return [thread for thread in threading.enumerate() if thread.name == "LiveQuery"]


def test_visiting_both_pages_starts_only_the_shared_processes(open_page, until):
    before = set(multiprocessing.active_children())
    page = open_page()
    policies = page.window().show_page("Policies")
    until(lambda: policies.view_model.editor.listing and not page.services.in_process.busy)
    until(lambda: policies.view_model.lessons.value is not None)
    assert len(set(multiprocessing.active_children()) - before) == 2  # the reader, and one that ends when idle


@pytest.mark.parametrize("title", ["Models", "Policies"])
def test_closed_dialogs_are_deleted_and_hear_nothing_more(open_page, until, title):
    page = open_page(title)
    section = getattr(page, "runs", page)
    until(section.new.isEnabled)
    for command in (section.new, section.edit_models):
        command.trigger()
        page.findChild(Dialog).reject()
        until(lambda: not page.findChildren(Dialog))
    until(lambda: section.catalogue.entries)  # A listener that was left behind would raise here.
    section.catalogue.changed.emit()
