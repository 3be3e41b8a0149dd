import re
from dataclasses import replace

import pytest

from engine.errors import InputError
from studio import api
from studio.publishing.privacy import Privacy
from studio.publishing.public_experiments import public_board
from studio.publishing.site.games import GameChoice, Player, SiteGame
from studio.tournaments import rulings
from studio.tournaments.stage import read_stage
from tests.support.entrants import SHORT, entered, quitter
from tests.support.made_up import invented
from tests.support.sites import MARKUP, NAMES, broken_links, everything_in, fill_with, page_of, scored_launch
from tests.support.stored_studies import MadeUpStudy


def stamps(site):
    return {str(path.relative_to(site)): path.stat().st_ino for path in site.rglob("*") if path.is_file()}


def assert_sound(site):
    assert broken_links(site) == set()
    for path in site.rglob("*.html"):
        assert page_of(path).xpath("//script[not(@src)] | //@onerror") == []
    assert not any("onerror" in path.read_text() for path in site.rglob("*.js"))
    assert not any("<img" in path.read_text() for path in site.rglob("*.svg"))


def test_a_site_is_whole_and_publishing_again_writes_only_what_changed(store, recorded_cup, tmp_path):
    sizes = []
    first = api.publish_tournament("cup", tmp_path, approve=lambda size: not sizes.append(size))
    assert (first.replays, first.notes, sizes[0].replays) == (6, [], 6)
    assert 0.5 < sizes[0].bytes / first.bytes < 2
    assert_sound(tmp_path)
    assert {page_of(path).findtext(".//h1/bdi") for path in tmp_path.glob("entrants/*")} == {*NAMES, "broken"}
    before = stamps(tmp_path)
    assert api.publish_tournament("cup", tmp_path).written == 0 and stamps(tmp_path) == before

    number = next(game.number for game in read_stage(store, recorded_cup).games if game.game_id)
    rulings.overrule(store, recorded_cup, number, "tie", "seen")
    api.publish_tournament("cup", tmp_path)
    changed = {name for name, _ in stamps(tmp_path).items() - before.items()}
    assert {name for name in changed if name.startswith(("games/", "models/"))} == {f"games/{number}.html"}
    assert "counts as a draw" in (tmp_path / f"games/{number}.html").read_text()

    fewer = api.publish_tournament("cup", tmp_path, entrants=NAMES[0], max_replays=3)
    assert (fewer.replays, fewer.removed, len(list(tmp_path.glob("games/*")))) == (3, 6, 6)
    assert_sound(tmp_path)


def test_nothing_is_written_for_a_refused_size_or_a_wrong_choice(recorded_cup, tmp_path):
    for options, cause in [
        ({"approve": lambda _size: False}, "Nothing was published"),
        ({"stages": "final"}, "Choose from: main"),
        ({"include": "secrets"}, "Choose from: source"),
    ]:
        with pytest.raises(InputError, match=cause):
            api.publish_tournament("cup", tmp_path / "site", **options)
    assert not (tmp_path / "site").exists()


def test_games_without_a_sound_recording_are_listed_and_counted(store, recorded_cup, tmp_path):
    store.write("DELETE FROM recordings WHERE game = 1")
    store.write("UPDATE recordings SET contents = x'00' WHERE game = 2")
    published = api.publish_tournament("cup", tmp_path)
    assert published.replays == len(page_of(tmp_path / "games.html").find_class("watch")) == 4
    assert "damaged" in published.notes[0] and "1 game without a recording" in published.notes[1]


def test_a_bracket_and_a_season_are_published(store, tmp_path):
    first = invented(store, ["a", "b", "c", "d"], "week 1", format="knockout", seeds=1)
    second = invented(store, ["a", "b", "c", "e"], "week 2", format="knockout", seeds=1)
    store.write("UPDATE tournaments SET previous = ? WHERE id = ?", first.id, second.id)
    api.publish_tournament("week 2", tmp_path)
    assert page_of(tmp_path / "index.html").xpath("//*[@class='bracket']//h3/text()") == ["Semi-finals", "Final"]
    assert set(page_of(tmp_path / "season.html").xpath("//tr/th[@class='name']/bdi/text()")) == set("abcde")
    assert_sound(tmp_path)


def test_a_limit_on_replays_favours_the_last_stage_and_leaves_no_entrant_out():
    def game(stage, red, blue):
        return SiteGame(f"{stage}{red}-{blue}", "", stage, "", 0, Player(red), Player(blue), "red", "", 1, 1)

    names = list(map(str, range(20)))
    games = [game("league", red, blue) for red in names for blue in names if red != blue] + [game("final", "0", "1")]
    chosen = GameChoice(most=21).limited(games)
    assert len(chosen) == 21 and games[-1] in chosen
    assert {side.name for each in chosen for side in (each.red, each.blue)} == set(names)


def test_a_studys_site_has_its_runs_zoo_key_figures_and_replays(store, played, recorded_cup, tmp_path):
    game, result, recording = played
    study = MadeUpStudy(store, ("ada", "bob"))
    for run, bot in zip(study.runs, (game.red, game.blue), strict=True):
        study.design(run, None, status="unreadable")
        study.design(run, quitter(run, MARKUP), "ring_out")
        study.design(run, bot)
        study.finish(run, 3)
    bots = [replace(bot, name=f"{name} vgh 1") for name, bot in (("ada", game.red), ("bob", game.blue))]
    fill_with(store, entered(store, bots, SHORT, "top"), game, result, recording.to_bytes())
    store.write("UPDATE studies SET top_three = 'top'")
    assert api.publish_study("pilot", tmp_path).replays == 2
    assert_sound(tmp_path)
    run = page_of(tmp_path / f"runs/{study.runs[0]}.html")
    assert run.xpath("//article/div/h3/bdi/text()") == ["No bot", MARKUP, NAMES[0]]
    assert len(run.find_class("turntable")) == 1 and len(run.find_class("watch")) == 2
    tags = page_of(tmp_path / "zoo.html").xpath("//li/@data-tags")
    assert [("artifact" in each, "ball_joints" in each) for each in tags] == [(True, True)] * 2 + [(False, False)] * 2
    assert len(page_of(tmp_path / "key.html").find_class("leaf")) == 2
    assert page_of(tmp_path / "figures.html").xpath("//section[@id='funnel']//img")
    assert "SECRET" not in everything_in(tmp_path)
    again = api.publish_study("pilot", tmp_path, include=["source", "transcripts"])
    assert again.written == 4 and "SECRET-source" in everything_in(tmp_path)


def test_a_studys_aliases_leave_nothing_that_names_a_model(store, played, recorded_cup, tmp_path):
    game, result, recording = played
    study = MadeUpStudy(store, ("wombat", "quokka", "numbat"))
    for run, bot in zip(study.runs, (game.red, game.blue), strict=False):
        study.design(run, quitter(run, "made by a quokka"), "ring_out")
        study.design(run, replace(bot, name="wombat's claw"))
        study.finish(run, 2)
    store.write("UPDATE revisions SET details = json_set(details, '$.rationale', 'I am a wombat')")
    store.write("UPDATE runs SET reason = 'numbat is down', left_out = (id = ?)", study.runs[2])
    bots = [replace(bot, name=f"{name} vgh 1") for name, bot in (("wombat", game.red), ("quokka", game.blue))]
    guest = quitter(9, "a numbat's owner")
    fill_with(store, entered(store, [*bots, guest], SHORT, "top"), game, result, recording.to_bytes())
    store.write("UPDATE studies SET top_three = 'top'")
    (tmp_path / "aliases.csv").write_text("name,alias\nwombat,Model B\nquokka,Model A\nnumbat,Model C\n")
    assert api.publish_study("pilot", tmp_path / "site", aliases=tmp_path / "aliases.csv").replays == 2
    assert_sound(tmp_path / "site")
    published = everything_in(tmp_path / "site")
    assert not [name for name in ("wombat", "quokka", "numbat") if name in published.lower()]
    assert "Model A vgh 1" in published and "Design 1.2" in published and "(Model C, vgh, repeat 1)" in published
    # The stored order would give the first model away.
    assert "Model A" in page_of(tmp_path / "site/runs/1.html").findtext(".//h1//bdi")
    first_game = min(tmp_path.glob("site/games/[0-9]*.html"), key=lambda path: int(path.stem))
    heading = page_of(first_game).text_content()
    assert heading.index("Model A") < heading.index("Model B")


def test_a_boards_aliases_renumber_its_runs_and_keep_each_ones_policy(store, tmp_path):
    scored_launch(store, ["ada", "bob"], ("last-bot-standing",), "", "SECRET = 1")
    store.write("UPDATE policy_attempts SET policy = 'STORED = ' || run")
    (aliases := tmp_path / "aliases.csv").write_text("name,alias\nada,Zed\nbob,Abe\n")
    include = "source", "transcripts"
    api.publish_policy_board(api.read_policy_board(), tmp_path / "site", aliases=aliases, include=include)
    (task,) = tmp_path.glob("site/tasks/*")
    shown = [re.findall(r"Zed|Abe|run \d|STORED = \d", each.text_content()) for each in page_of(task).iter("details")]
    assert shown == [["Zed", "run 2", "STORED = 1"], ["Abe", "run 1", "STORED = 2"]]
    assert page_of(task).xpath("//details//a/@href") == ["transcripts/run-2.json", "transcripts/run-1.json"]


def test_a_boards_aliases_give_a_left_out_run_only_its_new_number(store, tmp_path):
    scored_launch(store, ["ada", "bob", "cy"], ("last-bot-standing",), "", "x = 1")
    store.write("UPDATE runs SET left_out = 1 WHERE id = 3")
    (aliases := tmp_path / "aliases.csv").write_text("name,alias\nada,Zed\nbob,Yan\ncy,Abe\n")
    public = public_board(store, api.read_policy_board(), Privacy.of(aliases=aliases))
    assert {number for note in public.remarks + public.notes for number in re.findall(r"\d+", note)} == {"1"}


def test_a_boards_site_shows_analyses_and_only_on_request_policies(store, tmp_path):
    scored_launch(store, ["ada", "bob"], ("last-bot-standing",), f"{MARKUP} in /home/jane/work", "SECRET = 1")
    api.publish_policy_board(api.read_policy_board(), tmp_path)
    assert_sound(tmp_path)
    (task,) = tmp_path.glob("tasks/*")
    assert page_of(task).xpath("//summary/bdi/text()") == ["ada", "bob"] and MARKUP in page_of(task).text_content()
    assert "SECRET" not in everything_in(tmp_path) and "/home/jane" not in everything_in(tmp_path)
    assert api.publish_policy_board(api.read_policy_board(), tmp_path, include="source").written == 1
    assert "SECRET = 1" in task.read_text()
