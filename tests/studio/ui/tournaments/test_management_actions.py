from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from engine.match.game import Settings
from engine.sandbox.limits import Limits
from studio.background.workers import Workers
from studio.tournaments import management
from studio.tournaments.records import Terms, list_tournaments
from studio.tournaments.runner import Runner
from tests.studio.ui.tournaments.driving import rows
from tests.support.entrants import SHORT, entered, quitter
from tests.support.thorough import thorough


def played(store, terms=SHORT):
    cup = entered(store, [quitter(2, "ada"), quitter(4, "bob")], terms, "Week 1")
    with Workers(1) as pool:
        Runner(store, cup, pool).run()
    return cup


@thorough
def test_a_next_round_carries_the_entrants_and_shows_the_bracket_and_the_season(open_page, store, qtbot, until, click):
    first = played(store, replace(SHORT, format="knockout", first_seed=50))
    page = open_page()
    results = page.results
    page.next_round.trigger()
    dialog = page.setup
    dialog.picker.add([quitter(6, "ada")])
    until(dialog.picker.accept_changes.isVisible)
    click(dialog.picker.accept_changes)
    assert (dialog.name.text(), dialog.terms) == ("Week 2", first.terms)
    click(dialog.start)
    until(lambda: page.model.chosen.name == "Week 2" and page.model.snapshot and page.model.snapshot.winners == ["ada"])
    standings = results.standings.content
    until(standings.entrant.picture.isVisible)
    assert rows(standings.table)[0][-1] == "Champion"

    results.show_page(results.season)
    until(lambda: page.model.season.value and not page.model.season.value.notes)
    assert [(row[0], row[3][:1]) for row in rows(results.season.content.table)] == [("ada", "+"), ("bob", "")]
    results.show_page(results.bracket)
    bracket = results.bracket.content
    qtbot.mouseClick(bracket, Qt.MouseButton.LeftButton, pos=bracket.box(0, 0).center().toPoint())
    assert results.games.isVisible() and results.games.content.table.count == 2

    fresh = page.set_up()
    assert (fresh.terms, fresh.picker.review.rows) == (first.terms, [])
    click(fresh.draw)
    assert fresh.terms.first_seed not in (50, Terms.first_seed)


def test_a_tournament_is_renamed_and_deleted(open_page, store, until, answer):
    played(store)
    page = open_page()
    answer("Spring")
    page.managing.rename.trigger()
    until(lambda: page.model.chosen.name == "Spring" and page.model.snapshot and page.managing.delete.isEnabled())
    page.duplicate.trigger()
    until(page.setup.start.isEnabled)
    assert (page.setup.name.text(), len(page.setup.picker.review.rows)) == ("Spring copy", 2)
    page.setup.reject()
    answer("Delete")
    page.managing.delete.trigger()
    until(lambda: page.model.chosen is None)
    assert not list_tournaments(store) and not page.list.list.count() and not page.results.isVisible()


@thorough
def test_after_an_upgrade_the_banner_offers_to_go_on(open_page, store, until, click):
    entered(store, map(quitter, (1, 2)))
    store.write("UPDATE tournaments SET platform = 'Python 3.10'")
    panel = open_page().running.panel
    click(panel.resume)
    until(lambda: panel.remedy.isVisible() and panel.remedy.text() == "Go on here")
    click(panel.remedy)
    until(lambda: panel.status_line.text() == "Finished: 2 rated games")


@pytest.mark.parametrize("command", ["duplicate", "next_round"])
def test_a_copy_keeps_every_limit_and_the_aliases_even_once_the_original_is_gone(open_page, store, until, command):
    terms = replace(SHORT, settings=Settings(Limits(output_bytes=5000)))
    first = entered(store, [quitter(2, "ada"), quitter(4, "bob")], terms, "Week 1")
    page = open_page()
    page._aliases().remember("aliases.csv")
    getattr(page, command).trigger()
    until(page.setup.start.isEnabled)
    page.setup.start.click()
    until(lambda: page.model.chosen.id != first.id)
    management.delete(store, first)
    until(lambda: [each.id for each in page.model.tournaments] == [page.model.chosen.id])
    assert (page._aliases().path, page.model.chosen.terms.settings) == ("aliases.csv", terms.settings)
