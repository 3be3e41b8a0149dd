import csv
from types import SimpleNamespace

import pytest
from lxml import html

from studio.publishing.tournament import export_tournament
from studio.tournaments import rulings
from studio.tournaments.records import get_tournament
from studio.tournaments.runner import Runner
from studio.tournaments.season import _line_names, read_season
from studio.tournaments.stage import read_stage
from studio.tournaments.standings import standings
from studio.tournaments.summary import summarize
from tests.support.entrants import entered, quitter


@pytest.fixture
def play_rounds(store, pool):
    def play(*rounds):
        previous = None
        for number, strengths in enumerate(rounds, 1):
            bots = [quitter(strength, name) for name, strength in strengths.items()]
            cup = entered(store, bots, name=f"week {number}")
            store.write("UPDATE tournaments SET previous = ? WHERE id = ?", previous, cup.id)
            Runner(store, cup, pool).run()
            previous = cup.id
        return read_season(store, "week 1", resamples=0)

    return play


def test_only_a_changed_bot_moves_and_entrants_may_come_and_go(store, play_rounds, tmp_path):
    season = play_rounds({"ada": 1, "bob": 2, "cy": 3, "<i>gone": 4}, {"ada": 5, "bob": 2, "cy": 3, "new": 2})
    assert season.rounds == ["week 1", "week 2"] and not season.notes
    assert season.champions == [["<i>gone"], ["ada"]]
    assert list(season.entrants) == ["ada", "cy", "bob", "new", "<i>gone"]
    before, after = season.entrants["ada"]
    assert after.changed and after.rating.elo > before.rating.elo + 400
    assert season.entrants["bob"][0] == season.entrants["bob"][1] == season.entrants["new"][1]
    assert (season.entrants["new"][0], season.entrants["<i>gone"][1]) == (None, None)
    report, *_, table = export_tournament(store, get_tournament(store, "week 2"), tmp_path / "out")
    assert html.parse(report).xpath("//section[@id='season']//tr/th/bdi/text()")[2:] == list(season.entrants)
    assert html.parse(report).xpath("//section[@id='season']//dd//bdi/text()") == ["<i>gone", "ada"]
    assert len(list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))) == 8


def test_a_game_that_two_rounds_share_counts_once(store, play_rounds):
    season = play_rounds(*[{"ada": 1, "bob": 2, "cy": 3}] * 2)
    alone = standings(read_stage(store, get_tournament(store, "week 1")), 0).rows
    assert [each[1].rating.elo for each in season.entrants.values()] == pytest.approx([row.rating.elo for row in alone])


def test_rounds_that_share_no_bot_are_on_separate_scales(play_rounds):
    season = play_rounds({"ada": 1, "bob": 2}, {"ada": 4, "bob": 3})
    assert len({row["scale"] for row in season.rows()}) == 2
    assert "cannot be compared" in season.notes[0]


def test_a_ruling_holds_in_the_season_and_a_disqualification_is_recalled(store, play_rounds):
    play_rounds(*[{"ada": 1, "bob": 2, "cy": 3}] * 2)
    first, second = (get_tournament(store, name) for name in ("week 1", "week 2"))
    rulings.overrule(store, first, 1, "red", "Disputed")
    ruled = {row.rating.name: row.rating.elo for row in standings(read_stage(store, first), 0).rows}
    season = read_season(store, "week 2", resamples=0)
    assert {name: each[0].rating.elo for name, each in season.entrants.items()} == pytest.approx(ruled)

    def notes():
        return summarize(store, read_stage(store, second), 0).remarks

    rulings.disqualify(store, first, "cy", "Copied")
    assert notes() == ["Disqualified in 'week 1', but not in this round: cy."]
    rulings.disqualify(store, second, "cy", "As last week")
    assert notes() == []


@pytest.mark.parametrize("change", ["name = 'Ada L'", "submitter = 'Ada L'"])
def test_an_entrant_keeps_one_line_when_its_name_or_its_submitters_changes(store, play_rounds, change):
    play_rounds({"ada": 1, "bob": 2}, {"ada": 3, "bob": 2})
    store.write(f"UPDATE entrants SET {change} WHERE id = 3")
    season = read_season(store, "week 2", resamples=0)
    assert [[each.changed for each in line] for line in season.entrants.values()] == [[False, True], [False, False]]


def test_lines_of_one_name_are_told_apart_without_a_platforms_id():
    folders = [f"Ada Byron_{number}_assignsubmission_file" for number in (4711, 4712)]
    lines = [SimpleNamespace(latest=SimpleNamespace(name="Ant", submitted_as=folder)) for folder in folders]
    assert _line_names(lines) == ["Ant (Ada Byron)", "Ant (Ada Byron) 2"]
