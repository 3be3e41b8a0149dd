import json
import random
import time
import zipfile

import pytest

from engine.errors import InputError
from studio.tournaments.intake import Submission, archives
from studio.tournaments.intake.sources import combine, read_sources
from tests.support.downloads import files, moodle, tarred, under, written, zipped
from tests.support.entrants import quitter
from tests.support.paths import TEST_DATA

A, B, C, D = map(quitter, (1, 2, 3, 4))
CASES = TEST_DATA / "submissions"


def found(*sources):
    return {each.name: each for each in combine(read_sources(sources).submissions)}


def outcome(each):
    return each.bot.digest if each.bot else "ask" if each.undecided else None


def outcomes(*sources):
    return {name: outcome(each) for name, each in found(*sources).items()}


def expected(**bots):
    return {name: getattr(bot, "digest", bot) for name, bot in bots.items()}


def test_the_three_sample_downloads():
    teams = found(CASES / "moodle.zip")
    ready = {"Équipe 02", "队伍 03", *(f"Team 0{number}" for number in (1, 4, 5, 6, 7, 8, 9))}
    assert {name for name, each in teams.items() if each.bot} == ready
    assert {name: outcome(teams[name]) for name in teams.keys() - ready} == {
        "Team 10": "ask",
        "Team 11": "ask",
        "Team 12": None,
    }
    canvas = [(each.name, bool(each.bot), each.late) for each in found(CASES / "canvas.zip").values()]
    assert canvas == [("team01", True, False), ("team02", True, False), ("team03", True, True)]
    assert [name for name, each in found(CASES / "mixed.zip").items() if each.bot] == ["mixed", "team02", "team03"]


def random_submission(chance, bot):
    """One submitter's files, and what must come of them."""
    other = quitter(1000)
    contents, result = chance.choice(
        [
            (files(bot), bot.digest),
            (files(bot, robot="Mein Roboter.XML", controller="brain.txt"), bot.digest),
            (files(bot, robot="model/a.xml", controller="src/b.py") | {"src/test.py": "import b"}, bot.digest),
            (files(bot) | {"README.md": f"Our bot:\n```\n{bot.controller}```\nEnjoy."}, bot.digest),
            (files(bot) | files(bot, "backup/"), bot.digest),
            (files(bot, "v1/") | files(other, "v2_FINAL/"), "ask"),
            (files(bot) | {"controller (1).py": other.controller}, "ask"),
            ({"report.pdf": b"%PDF"}, None),
            ({"robot.xml": bot.xml}, None),
            ({"bot.zip": zipped(files(bot))[:-30]}, None),
            ({"bot.tar.gz": tarred(files(bot))[:-20]}, None),
            ({"bot.rar": b"Rar!\x1a\7\0"}, None),
        ]
    )
    for _ in range(chance.randrange(4)):
        compression = chance.choice(["", "gz", "bz2", "xz"])
        contents = chance.choice(
            [
                under("project/", contents),
                {"bot.zip": zipped(contents | {"__MACOSX/._robot.xml": b"\0"})},
                {f"work.tar.{compression}".strip("."): tarred(contents, compression)},
            ]
        )
    return contents, result


def flat(contents):
    return {"bot.zip": zipped(contents)} if any("/" in path for path in contents) else contents


LAYOUTS = {
    "moodle": lambda name, number, own: under(f"{name}_{number}_assignsubmission_file/", own),
    "flat moodle": lambda name, number, own: under(f"{name}_{number}_assignsubmission_file_", flat(own)),
    "canvas": lambda name, number, own: under(f"{name}_{'LATE_' * (number % 2)}{number}_{number}7_", flat(own)),
    "classroom": lambda name, _, own: under(f"hw-1-submissions/hw-1-{name}/", own | {".git/HEAD": "x"}),
    "folders": lambda name, _, own: under(f"{name}/", own),
    "zips": lambda name, _, own: {f"{name}.zip": zipped(own)},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nobody_ever_vanishes_or_is_guessed_at(tmp_path, layout):
    for seed in range(25):
        chance = random.Random(f"{layout} {seed}")
        contents, results = {}, {}
        names = chance.sample(["ann", "bo", "zoë", "队伍", "team_1", "x2", "oneil", "dee"], chance.randint(2, 8))
        for number, name in enumerate(names, 100):
            own, results[name] = random_submission(chance, quitter(number))
            contents |= LAYOUTS[layout](name, number, own)
        source = written(tmp_path / f"sent{seed}{chance.choice(['', '.zip'])}", contents)
        assert outcomes(source) == results, (seed, list(contents))
        assert all((each.bot or each.problem) and str(tmp_path) not in repr(each) for each in found(source).values())


@pytest.mark.parametrize("suffix", ["", ".zip"])
@pytest.mark.parametrize(
    ("contents", "result"),
    [
        (files(A) | files(B, "old/") | {"meshes/a.stl": "x"}, expected(sent=A)),
        (files(A, robot="model/a.xml", controller="src/b.py"), expected(sent=A)),
        (files(A, "ann/") | files(B, "ann/old/") | files(C, "bo/"), expected(ann=A, bo=C)),
        (files(A, "ann/") | files(B, "ann/v2_FINAL/") | files(C, "bo/"), expected(ann="ask", bo=C)),
        (files(A, "ann/", "robot_101_200_a.xml", "b.py") | files(C, "bo/"), expected(ann=A, bo=C)),
        (files(A, "ann/bot/") | files(B, "bo/wedge/"), expected(ann=A, bo=B)),
        (files(A, "v1/") | files(B, "v2/") | files(C, "ann/"), expected(v1=A, v2=B, ann=C)),
        (files(A, "all/ann/") | {"all/bo/report.pdf": "x"}, expected(ann=A, bo=None)),
        ({"ann/robot.xml": A.xml, "bo/controller.py": A.controller}, expected(ann=None, bo=None)),
        (files(A, "ann/") | files(B, "bo/wedge/") | files(C, "bo/drum/"), expected(ann=A, bo="ask")),
        (files(A, "", "ann.xml", "ann.py") | files(B, "", "bo.xml", "bo.py"), expected(ann=A, bo=B)),
        (files(A, "ann/") | {"bo.xml": "x", "controller.py": "x"} | files(B, "cy/"), expected(ann=A, bo=None, cy=B)),
        (
            {"wedge_2026_10_01.zip": zipped(files(A)), "wedge_2026_11_02.zip": zipped(files(B))},
            expected(wedge_2026_10_01=A, wedge_2026_11_02=B),
        ),
        (
            under("Ann_1_assignsubmission_file/", files(A))
            | {f"{name}_assignsubmission_onlinetext_/onlinetext.html": "<p>" for name in ("Ann_1", "Bo_2")}
            | under("Ann_3_assignsubmission_file/", files(B) | files(C, "old/")),
            {"Ann": A.digest, "Ann (2)": "ask", "Bo": None},
        ),
        (
            files(A, "ann_11_", "500_robot-1.xml", "501_controller-2.py")
            | {"bo_12_text.html": "<p>", "LATE_anon_aB3x9_503_bot.zip": zipped(files(B))},
            expected(ann=A, bo=None, anon_aB3x9=B),
        ),
    ],
    ids=range(15),
)
def test_layouts(tmp_path, suffix, contents, result):
    assert outcomes(written(tmp_path / f"sent{suffix}", contents)) == result


def test_bots_given_one_by_one_keep_their_names(tmp_path):
    sources = [written(tmp_path / name, files(A, "inner/")) for name in ("ann/bot.zip", "bo/bot.zip", "late.zip")]
    sources.append(written(tmp_path / "mine", files(B) | {"other.py": C.controller}))
    names = ["ann/bot", "bo/bot", "late", "mine", "pusher", "block"]
    assert [name for name, each in found(*sources, "pusher", "block", "pusher").items() if each.bot] == names
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no bots"):
        found(tmp_path / "empty")


def test_the_organizers_folders_are_groups_and_files_that_are_nobodys_are_named(tmp_path):
    contents = files(A, "north/ann/") | files(B, "north/team/") | files(C, "south/team/") | files(D, "south/dee/")
    sent = written(tmp_path / "sent", contents | {"west/eve/a.pdf": "x", "rules.pdf": "x", "README.md": "x"})
    folders = {name: each.folder for name, each in found(sent).items()}
    assert folders == {"ann": "north", "north/team": "north", "dee": "south", "south/team": "south", "eve": "west"}
    assert read_sources([sent]).strays == ["sent/rules.pdf"]


def test_thousands_of_namesakes_are_numbered_quickly():
    """Moodle's anonymous marking calls everyone Participant."""
    sent = [Submission("Participant", None, source=f"week/Participant_{n}", account=str(n)) for n in range(10_000)]
    began = time.process_time()
    names = [each.name for each in combine(sent)]
    assert time.process_time() - began < 5  # Comparing each with every other takes over a minute.
    assert names == ["Participant", *(f"Participant ({number})" for number in range(2, 10_001))]


def test_a_platforms_files_given_one_by_one_or_twice_make_one_entrant_each(tmp_path):
    sent = written(tmp_path / "sent", files(A, "ann_101_5001_") | files(B, "bo_102_5002_"))
    assert outcomes(*sorted(sent.iterdir())) == expected(ann=A, bo=B)
    first = moodle(tmp_path / "first.zip", {"Ann": files(A), "Bo": files(B)})
    second = moodle(tmp_path / "second.zip", {"Ann": files(A), "Bo": files(C)})
    assert outcomes(first, second) == expected(Ann=A, Bo="ask")


def test_an_assignments_starter_files_do_not_compete_with_a_students_own(tmp_path):
    starter = files(D) | {".git/HEAD": "x"}
    contents = under("hw-ann/", starter | {"mine.py": A.controller}) | under("hw-bo/", starter)
    contents |= under("hw-cy/", starter | {"one.py": A.controller, "two.py": B.controller})
    assert outcomes(written(tmp_path / "clones", contents)) == expected(ann=A, bo=D, cy="ask")


def test_a_name_in_utf8_is_read_even_if_the_zip_does_not_say_so(tmp_path):
    data = zipped(files(A, "Zoxx/") | files(B, "Andrx/")).replace(b"Zoxx", "Zoë".encode())
    (tmp_path / "sent.zip").write_bytes(data.replace(b"Andrx", "André".encode("cp437")))
    assert outcomes(tmp_path / "sent.zip") == {"André": B.digest, "Zoë": A.digest}


@pytest.mark.parametrize("layout", ["moodle", "folders"])
def test_what_cannot_be_read_costs_only_its_submitter_and_names_the_cause(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(archives, "MAX_SUBMITTER_MEGABYTES", 1)
    deep, wide = files(A), {"a.txt": "x" * 1000}
    for _ in range(6):
        deep = {"a.zip": zipped(deep)}
    for _ in range(3):
        wide = dict.fromkeys((f"{number}.zip" for number in range(30)), zipped(wide))
    causes = {
        "deep": (deep, "inside 5 other archives"),
        "wide": ({"a.zip": zipped(wide)}, "more than the limit"),
        "zeros": ({"a.zip": zipped({"robot.xml": bytes(2 * 10**6)})}, "more than the limit"),
        "padded": ({"a.tgz": tarred({"a.pdf": bytes(2 * 10**6)})}, "more than the limit"),
        "seven": ({"a.7z": b"7z\xbc\xaf\x27\x1c"}, "7z archive"),
        "torn": ({"a.zip": b"PK"}, "damaged"),
        "blank": (files(A) | {"robot.xml": ""}, "robot.xml is empty"),
        "latin": (files(A) | {"controller.py": b"# caf\xe9"}, "UTF-8"),
        "half": ({"robot.xml": A.xml}, "no controller.py"),
        "buried": (files(A, "a/" * 40), "30 folders deep"),
        "zed": ({"a.zip": zipped(files(A))}, ""),
    }
    contents = {}
    for number, (name, (own, _)) in enumerate(causes.items()):
        contents |= LAYOUTS[layout](name, number, own)
    problems = {name: each.problem for name, each in found(written(tmp_path / "sent.zip", contents)).items()}
    assert problems.keys() == causes.keys() and not problems["zed"]
    assert not {name: problems[name] for name, (_, cause) in causes.items() if cause not in problems[name]}


def test_links_are_not_followed(tmp_path):
    sent = written(tmp_path / "sent", files(A, "ann/") | {"thief/robot.xml": A.xml})
    (sent / "thief/controller.py").symlink_to(sent / "ann/controller.py")
    (sent / "linked").symlink_to(sent / "ann")
    assert outcomes(sent) == expected(ann=A, linked=None, thief=None)
    assert all("is a link" in found(sent)[name].problem for name in ("linked", "thief"))


def test_damaged_notes_do_not_cost_a_bot_its_place(tmp_path):
    (entry,) = found(written(tmp_path / "bot", files(A) | {"design.json": "{"})).values()
    assert entry.bot and "design.json is not valid JSON" in entry.problem


def test_the_competitions_layouts(tmp_path):
    website = {"name": "Ram", "model": "m/1", "condition": "vgh", "texts": {"combat_plan": "Push."}}
    released = files(A, "bots/m1__vgh__0/") | {"bots/m1__vgh__0/bot.json": json.dumps(website), "bots/index.json": "[]"}
    released |= files(B, "bots/m2__sh__1/") | files(A, "bots/by-model/m1/0/")
    notes = [each.notes for each in found(written(tmp_path / "released", released)).values()]
    assert [(each.model, each.harness, each.combat_plan) for each in notes] == [
        ("m/1", "vgh", "Push."),
        ("m2", "sh", ""),
    ]

    run = {}
    for model, repeat, bot in (("m1", "c000", A), ("m1", "c001", B), ("m2", "c000", C)):
        own = files(bot) | files(D, "refinement/commit_1/") | {"bot_artifact.json": json.dumps({"generator": model})}
        own = under(f"bots/{model}/", own) | {"matches/a/composed.xml": A.xml}
        run |= under(f"{model}/{repeat}/tournament_00/round_robin_match/", own)
    entrants = found(written(tmp_path / "run", run))
    assert {name: (each.notes.model, each.notes.harness, outcome(each)) for name, each in entrants.items()} == {
        "c000/m1": ("m1", "", A.digest),
        "c001/m1": ("m1", "", B.digest),
        "m2": ("m2", "", C.digest),
    }


def test_canvas_submitters_without_a_name_go_by_their_ids(tmp_path):
    sent = files(A, "ann_101_9001_") | files(B, "_102_9002_") | files(C, "_LATE_103_9003_")
    submissions = found(written(tmp_path / "submissions.zip", sent))
    assert {name: (outcome(each), each.late) for name, each in submissions.items()} == {
        "ann": (A.digest, False),
        "102": (B.digest, False),
        "103": (C.digest, True),
    }


def test_a_file_with_the_usual_name_is_not_passed_over_in_silence(tmp_path):
    own = files(A, controller="old.py") | {"controller.py": "def policy(obs): pass"}
    sent = found(moodle(tmp_path / "week.zip", {"Ann": own, "Bo": {"bot.zip": zipped(files(B))[:200]}}))
    assert sent["Ann"].remarks == ("Not used: controller.py, which does not define policy_step.",)
    assert sent["Bo"].problem == "bot.zip is damaged or cut short, or is not a zip."


def test_a_zip_of_too_many_files_is_refused_before_they_are_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 10)  # Past it, a zip ends in a ZIP64 record.
    download = written(tmp_path / "week.zip", files(A) | {f"{number}.txt": "" for number in range(100)})
    assert outcomes(download) == expected(week=A)
    monkeypatch.setattr(archives, "MAX_SOURCE_FILES", 100)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(InputError, match="or 100 files"):
        found(download)
