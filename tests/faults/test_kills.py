"""Kill -9 at seeded moments. ARENA_KILLS=60 makes that many, going round the cases; ARENA_SEED picks other moments."""

import os
import random
import re
import sys
import time
from itertools import cycle, islice

import pytest

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from studio.bots.editing.workspace import Workspace
from tests.faults.activities import command, facts, following, resumed
from tests.faults.family import STUDIO, Family, kill
from tests.support.bots import rover, save

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="adopts orphans as only Linux can")

# The activity, where it runs, and the victim. `main` is the command or the window, and a `host` runs work for a window.
CASES = """
    cup command main, save command main, cup command controller,
    cup command worker, cup command controller-server, cup window main, cup window host, cup window worker,
    policy command policy, policy command policy-server, policy command worker, policy command workspace,
    policy command main, policy window main, policy window host, policy command script,
    lab command workspace, lab command script, lab command main, save window main,
    refinement command main, refinement command worker, refinement command controller,
    refinement command controller-server, refinement window main, refinement window host,
    entry command main, entry command worker, entry command controller, save window main
"""
KILLS = list(enumerate(islice(cycle(map(str.split, CASES.split(","))), int(os.environ.get("ARENA_KILLS", 3)))))
SAVING = """
import itertools, sys
from studio.bots.editing.workspace import Workspace
from studio.util.home import arena_home
workspace = Workspace(arena_home())
document = workspace.open(workspace.library.find(sys.argv[2]))
document.sync()
xml, controller = document.texts["robot.xml"], document.texts["controller.py"]
for number in itertools.count(1):
    document.edit("robot.xml", f"{xml}<!-- {number} -->\\n")
    document.edit("controller.py", f"{controller}# {number}\\n")
    workspace.save(document)
    print("saved", number, flush=True)
"""


def cases(saving):
    chosen = [(number, *case) for number, case in KILLS if (case[0] == "save") == saving]
    return pytest.mark.parametrize(("number", "name", "place", "victim"), chosen)


@pytest.fixture
def chance(number):
    return random.Random(f"{os.environ.get('ARENA_SEED', 0)} {number}")


def strike(family, home, victim, progress, chance):
    """Once that many facts are stored and a little later. Returns the facts by then, or None if it was too late."""
    with following(home) as read:
        while family.alive and not (len(read()) >= progress and family.find(victim) and started(family, victim)):
            time.sleep(0.03)
        time.sleep(chance.uniform(0, 0.15))
        while family.alive:
            stored = read()
            if (found := family.find(victim)) and kill(chance.choice(found)):
                return stored
            time.sleep(0.02)
    return None


def started(family, victim):
    return victim != "main" or any(map(family.find, ("worker", "workspace")))


@cases(saving=False)
def test_a_kill_loses_nothing_blames_nobody_and_leaves_no_process(bench, tmp_path, chance, name, place, victim):
    expected = bench.outcome(name)
    progress = chance.randrange(len(expected) - 1)
    for _ in range(6):
        home = bench.fresh(name, tmp_path / "home")
        with Family(command(name, place == "window"), home) as family:
            before = strike(family, home, victim, progress, chance)
            status, said = family.finish(), family.said
        if before is not None:
            break
        progress //= 3
    else:
        pytest.fail(f"There never was a {victim} to kill.")
    assert before <= (after := facts(home))
    assert after <= expected
    if place == "command" and victim != "main":
        assert after == expected and status in (0, 1), said
    else:
        assert victim == "main" or after == expected or "Try again" in said, said
        assert resumed(name, home) == expected


@cases(saving=True)
def test_a_kill_during_a_save_leaves_whole_files_and_the_next_save_tidies_up(tmp_path, chance, name, place, victim):
    home, bot = tmp_path / "home", rover()
    folder = save(home / "bots" / "mine", bot)
    saver = [*STUDIO, "window", name] if place == "window" else [sys.executable, "-c", SAVING]
    with Family([*saver, "open", folder], home) as family:
        while family.alive and "saved 1" not in family.said:
            time.sleep(0.01)
        time.sleep(chance.uniform(0, 0.7 if place == "window" else 0.05))
        assert kill(*family.find(victim)), family.said
        family.finish()
        last = int(re.findall(r"saved (\d+)\n", family.said)[-1])
    assert (folder / ROBOT_FILE).read_text() in [f"{bot.xml}<!-- {each} -->\n" for each in (last, last + 1)]
    assert (folder / CONTROLLER_FILE).read_text() in [f"{bot.controller}# {each}\n" for each in (last, last + 1)]
    workspace = Workspace(home)
    (document := workspace.document(workspace.library.find(str(folder)))).sync()
    whole = [(f"{bot.xml}<!-- {each} -->\n", f"{bot.controller}# {each}\n") for each in (last, last + 1)]
    assert (document.bot.xml, document.bot.controller) in whole and not document.conflicts
    with Family([sys.executable, "-c", SAVING.replace("itertools.count(1)", "[0]"), "open", folder], home) as family:
        assert family.finish() == 0
    assert sorted(path.name for path in folder.iterdir()) == [CONTROLLER_FILE, ROBOT_FILE]
    assert not Workspace(home).recovered
