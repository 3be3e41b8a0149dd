import csv
import json
from dataclasses import replace

import pytest

from engine.errors import InputError
from studio import api
from studio.experiments.design.runs import finish_run
from studio.publishing.aliases import aliases_for
from studio.publishing.feedback import export_feedback
from studio.publishing.presentation.playlist import PlaylistRequest, read_playlist
from studio.publishing.privacy import EXTRAS, Privacy
from studio.publishing.public_tournament import PublicTournament
from studio.publishing.study import export_study
from studio.publishing.tournament import export_tournament
from studio.tournaments import rulings
from studio.tournaments.entry import enter_roster
from studio.tournaments.intake import Submission
from studio.tournaments.intake.sources import read_sources
from studio.tournaments.management import duplicate
from studio.tournaments.records import get_tournament
from studio.tournaments.roster.roster import Roster
from studio.tournaments.ruling_records import add_ruling
from studio.tournaments.schedule import schedule_stage
from studio.tournaments.stage import read_stage
from tests.support.downloads import files, moodle
from tests.support.entrants import SHORT, entered, quitter, submission
from tests.support.made_up import invented
from tests.support.sites import NAMES, everything_in, page_of
from tests.support.stored_studies import MadeUpStudy
from tests.support.thorough import thorough

NEVER = ("987654", "/home/jane", "REVERSED", "is reversed", "jd.7", "uni.example")
STRENGTHS = {"a": 1, "b": 2, "c": 3, "d": 4}


def by_strength(store, cup, strengths):
    """Makes up every game's result from its entrants alone: the stronger wins."""
    for name in [name for name in cup.format.stages for _round in range(2)]:
        schedule_stage(store, read_stage(store, cup, name))
        stage = read_stage(store, cup, name)
        for game in (game for game in stage.games if game.state == "pending"):
            red, blue = (strengths[each] for each in stage.names_in(game))
            winner = "red" if red > blue else "blue" if blue > red else "tie"
            bots = {"red": stage.entrants[game.red].bot, "blue": stage.entrants[game.blue].bot}
            ending = {"winner": winner, "reason": "timeout", "cause": "timeout", "ticks": 30, "hit_limit": False}
            stored = store.insert("games", key=str(game.number), seed=game.seed, **bots, **ending)
            store.write("UPDATE fixtures SET game = ? WHERE id = ?", stored, game.number)
    return cup


@pytest.fixture
def judged(store, recorded_cup):
    first = next(game.number for game in read_stage(store, recorded_cup).games if game.game_id)
    rulings.void(store, recorded_cup, first, "SECRET-reason")
    accusation = rulings.disqualify(store, recorded_cup, NAMES[2], "REVERSED accusation")
    rulings.reverse(store, recorded_cup, accusation, "REVERSED on appeal")
    store.write("UPDATE fixtures SET failure = 'SECRET-failure in /home/jane/x.py' WHERE game IS NULL")
    return recorded_cup


def published(store, cup, folder, **options):
    export_tournament(store, cup, folder / "export", privacy=Privacy.of(**options))
    api.publish_tournament("cup", folder / "site", **options)
    return everything_in(folder)


def test_nothing_private_is_published_unless_it_is_asked_for(store, judged, tmp_path):
    secrets = {
        "source": {"SECRET-source"},
        "logs": {"SECRET-print", "SECRET-error", "SECRET-problem", "SECRET-failure"},
        "reasons": {"SECRET-reason"},
    }
    known = {*NEVER, *(secret for each in secrets.values() for secret in each)}
    for include in (list(EXTRAS), ["reasons"], []):  # Publishing again must take out what is no longer wanted.
        text = published(store, judged, tmp_path, include=include)
        assert {word for word in known if word in text} == {word for each in include for word in secrets.get(each, ())}
    assert "is void" in text and "its controller failed" in text and "Its files could not be read." in text


def test_aliases_replace_every_name_and_keep_the_results(store, judged, tmp_path):
    rulings.disqualify(store, judged, NAMES[2], "late")
    published(store, judged, tmp_path / "out")
    text = published(store, judged, tmp_path / "out", aliases=(file := tmp_path / "aliases.csv"))
    assert [word for word in ("Jane", "onerror", "Ada", "ada-", "broken", "../x") if word in text] == []
    aliases = aliases_for([*NAMES, "broken"], file)
    (stage,) = json.loads((tmp_path / "out/export/cup.json").read_text())["stages"]
    own = {aliases[row["name"]]: row["elo"] for row in api.read_tournament("cup").ratings}
    assert {row["name"]: row["elo"] for row in stage["ratings"]} == own
    with pytest.raises(InputError, match="has aliases"):
        api.publish_tournament("cup", tmp_path / "out/site")
    with pytest.raises(InputError, match="keep it outside"):
        api.publish_tournament("cup", tmp_path, aliases=file)


@pytest.mark.parametrize("form", ["knockout", pytest.param("staged", marks=thorough)])
def test_with_aliases_nothing_published_follows_the_order_of_entry(store, tmp_path, form):
    def seen(order, folder):
        """All that is published of the same bots, results and rulings, when they entered in this order."""
        store.write("DELETE FROM rulings")
        for table in ("fixtures", "entrants", "tournaments", "games"):
            store.write(f"DELETE FROM {table}")
        bots = [submission(quitter(STRENGTHS[name], name), group=f"of {name.upper()}") for name in order if name != "x"]
        bots.insert(order.index("x"), Submission("x", None, problem="No bot.", group="of X"))
        cup = by_strength(store, entered(store, bots, replace(SHORT, format=form)), STRENGTHS)
        first = read_stage(store, cup, "top-three" if form == "staged" else next(iter(cup.format.stages)))
        number = next(game.number for game in first.games if first.names_in(game) == ("a", "d"))
        rulings.overrule(store, cup, number, "tie", "seen")
        store.write("UPDATE rulings SET made = '2027-01-01 00:00:00'")
        store.write("UPDATE tournaments SET created = '2027-01-01 00:00:00'")
        export_feedback(store, cup, folder / "back", privacy=Privacy.of(aliases=aliases))
        return published(store, get_tournament(store, "cup"), folder, aliases=aliases)

    (aliases := tmp_path / "aliases.csv").write_text("name,alias\na,Yak\nb,Ant\nc,Owl\nd,Elk\nx,Fox\n")
    assert seen("abcdx", tmp_path / "one").splitlines() == seen("cxdba", tmp_path / "other").splitlines()


def test_with_aliases_rulings_notes_and_playlists_lead_to_the_same_games(store, tmp_path):
    first, cup = (invented(store, list("abcd"), name, seeds=1) for name in ("week 1", "week 2"))
    store.write("UPDATE tournaments SET previous = ? WHERE id = ?", first.id, cup.id)
    store.write("UPDATE fixtures SET game = game - 12 WHERE tournament = ?", cup.id)  # It reuses the first's games.
    cup = get_tournament(store, cup.name)
    stage = read_stage(store, cup)
    voided, reused = stage.games[0], stage.games[2]
    rulings.void(store, cup, voided.number, "seen")
    add_ruling(store, first, "void", "seen", fixture=reused.number - 12)  # An older release did not pass it on.
    (path := tmp_path / "aliases.csv").write_text("name,alias\na,Yak\nb,Ant\nc,Owl\nd,Elk\n")
    privacy = Privacy.of(aliases=path)
    public = PublicTournament(store, cup, privacy)
    ((shown, remarks),) = ((each.stage, each.remarks) for each in public.summaries)
    numbers = {game.game_id: game.number for game in shown.games}
    assert numbers[voided.game_id] != voided.number and numbers[reused.game_id] != reused.number
    assert [ruling.game_number for ruling in shown.rulings] == [numbers[voided.game_id]]
    assert remarks[0].endswith(f"until resumed: game {numbers[reused.game_id]}.")
    request = PlaylistRequest(cup.name, games=[reused.number], privacy=privacy)
    assert read_playlist(store, request).game_ids == [reused.game_id]


def test_with_aliases_a_season_lists_level_entrants_by_alias(store, tmp_path):
    level = dict.fromkeys("abc", 1)
    bots = [quitter(number, name) for number, name in enumerate(level, 1)]
    first, cup = (by_strength(store, entered(store, bots, name=name), level) for name in ("week 1", "week 2"))
    store.write("UPDATE tournaments SET previous = ? WHERE id = ?", first.id, cup.id)
    (path := tmp_path / "aliases.csv").write_text("name,alias\na,Yak\nb,Ant\nc,Owl\n")
    season = PublicTournament(store, get_tournament(store, cup.name), Privacy.of(aliases=path)).season
    assert list(season.entrants) == ["Ant", "Owl", "Yak"]


def test_the_order_in_which_a_downloads_games_are_played_does_not_follow_the_names(store, tmp_path):
    def entry_order(names):
        """The same four bots in their order of entry, when these submitters sent them."""
        sent = {name: files(quitter(number)) for number, name in enumerate(names)}
        (roster := Roster()).add(read_sources([moodle(tmp_path / f"{names}.zip", dict(sorted(sent.items())))]))
        return [each.bot for each in read_stage(store, enter_roster(store, names, SHORT, roster)).entrants]

    assert entry_order("ABCD") == entry_order("DBAC")


def test_who_meets_whom_in_an_adaptive_tournament_follows_neither_names_nor_entry(store):
    def pairs(names, strengths):
        bots = [quitter(strength, name) for name, strength in zip(names, strengths, strict=True)]
        cup = entered(store, bots, replace(SHORT, format="adaptive", seeds=1), name=names)
        stage = read_stage(store, by_strength(store, cup, dict(zip(names, strengths, strict=True))))
        return {(stage.entrants[game.red].bot, stage.entrants[game.blue].bot) for game in stage.games}

    first = pairs("abcdef", range(6))
    assert 10 <= len(first) < 30 and first == pairs("fbaedc", (2, 0, 5, 1, 4, 3))


def test_with_aliases_a_copied_rulings_reason_has_no_stored_games_number(store, tmp_path):
    first, cup = (invented(store, list("ab"), name, seeds=1) for name in ("week 1", "week 2"))
    store.write("UPDATE tournaments SET previous = ? WHERE id = ?", first.id, cup.id)
    store.write("UPDATE fixtures SET game = game - 2 WHERE tournament = ?", cup.id)
    rulings.void(store, first, 1, "Seen.")

    def reasons(**aliases):
        public = PublicTournament(store, get_tournament(store, cup.name), Privacy.of(["reasons"], **aliases))
        return [ruling.reason for summary in public.summaries for ruling in summary.stage.rulings]

    assert reasons() == ["Seen. (As ruled on game 1, which is the same game.)"]
    assert reasons(aliases=tmp_path / "aliases.csv") == ["Seen."]


def test_a_stopped_publication_does_not_go_on_without_its_aliases(store, judged, tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.publish_tournament("cup", tmp_path / "site", aliases=tmp_path / "aliases.csv", progress=stop)
    assert "has not finished" in (tmp_path / "site/index.html").read_text()
    with pytest.raises(InputError, match="has aliases"):
        api.publish_tournament("cup", tmp_path / "site")


def test_an_entrant_is_handed_its_own_errors_and_alias_but_no_reason_for_a_ruling(store, judged, tmp_path):
    folders = export_feedback(store, judged, tmp_path / "back", privacy=Privacy.of(aliases=tmp_path / "a.csv"))
    aliases, text = aliases_for(NAMES, tmp_path / "a.csv"), everything_in(tmp_path / "back")
    assert "SECRET-problem" in everything_in(folders[-1]) and "is void" in text
    assert [word for word in (*NEVER, "SECRET-reason") if word in text] == []
    page = page_of(folders[0] / "results.html").text_content()
    assert f"you are {aliases[NAMES[0]]}" in page and aliases[NAMES[1]] in page and NAMES[1] not in page


def test_a_name_that_an_older_release_took_from_a_platforms_file_loses_the_id(store):
    names = ["Jane Doe_1234_assignsubmission_file", "Jane Doe_5678_assignsubmission_file", "doe_111_222_bot", "ada"]
    cup = invented(store, names, seeds=1)
    store.write("UPDATE entrants SET submitter = ''")
    assert list(PublicTournament(store, cup, Privacy()).names.values()) == ["Jane Doe", "Jane Doe (2)", "doe", "ada"]


def test_an_older_releases_ids_stay_out_of_groups_reasons_and_copies(store, tmp_path):
    folder = "Jane Doe_987654_assignsubmission_file"
    cup = invented(store, ["doe_987654_222_bot", "roe_987654_333_bot", "ada", "team_100_200_fast"], seeds=1)
    store.write("UPDATE entrants SET submitter = '', version = '' WHERE name LIKE 'doe%'")
    store.write("UPDATE entrants SET submitter = 'roe' WHERE name LIKE 'roe%'")  # It has sent a new version since.
    sql = "UPDATE entrants SET group_name = ?, source = ?, status = 'failed', reason = ? WHERE name = 'ada'"
    store.write(sql, folder, f"course/{folder}/ada", f"ada in {folder} is not a bot.")
    for tournament in (cup, duplicate(store, cup, "copy")):
        export_tournament(store, tournament, path := tmp_path / "cup.json", privacy=Privacy.of("logs"))
        groups = {each["name"]: each["group"] for each in json.loads(path.read_text())["entrants"]}
        assert groups == {"doe": "", "roe": "", "ada": "Jane Doe", "team_100_200_fast": ""}
        assert "987654" not in path.read_text()


def test_a_studys_exports_hold_no_local_path(store, tmp_path):
    study = MadeUpStudy(store)
    finish_run(store, study.runs[0], None, "Cannot read /home/jane/harness.py")
    study.design(study.runs[0], None, status="unreadable")
    store.write("UPDATE revisions SET details = json_set(details, '$.rationale', 'It failed in /home/jane/bot.py')")
    for name in ("out.json", "out.csv", "out"):
        export_study(store, study.id, tmp_path / name)
    assert "bot.py" in (tmp_path / "out/revision-strip.csv").read_text("utf-8")
    assert "/home/jane" not in everything_in(tmp_path) and "harness.py" in everything_in(tmp_path)


@pytest.mark.parametrize(
    "saved", ["name,alias\nAda,One\nBob,Two\n", "\ufeffAlias; Name \r\nOne;ADA \r\n\r\nTwo;bob\r\nThree;Cy\r\n"]
)
def test_a_table_of_aliases_is_read_as_spreadsheets_save_it(tmp_path, saved):
    (path := tmp_path / "a.csv").write_bytes(saved.encode())
    assert aliases_for(["Ada", "Bob"], path) == {"Ada": "One", "Bob": "Two"}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Ada,One\nBob,", "no alias for Bob"),
        ("Ada,One\nBob,One", "both be called One"),
        ("Ada,One\nBob,Two\nAda,Three", "row 4 gives Ada a second alias"),
        ("Ada,One\nBob,Jr,Two", "row 3 has more cells"),
    ],
)
def test_a_table_that_would_leak_or_confuse_a_name_is_refused(tmp_path, rows, cause):
    (path := tmp_path / "a.csv").write_text(f"name,alias\n{rows}\n")
    with pytest.raises(InputError, match=cause):
        aliases_for(["Ada", "Bob"], path)


def test_made_up_aliases_differ_however_many_there_are(tmp_path):
    aliases = aliases_for([f"=name {number}" for number in range(700)], path := tmp_path / "a.csv")
    assert len(set(aliases.values())) == len(list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))) == 700


def test_aliases_find_a_name_whose_apostrophe_a_spreadsheet_has_curled(tmp_path):
    (path := tmp_path / "aliases.csv").write_text("name,alias\nO’Brien,Otter\n", "utf-8")
    assert aliases_for(["O'Brien"], path) == {"O'Brien": "Otter"}
