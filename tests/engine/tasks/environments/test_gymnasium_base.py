import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from engine.tasks.environment import Choices
from engine.tasks.registry import find_task, open_environment, tasks
from engine.tasks.task import Episode

SOLO = [name for name, task in tasks().items() if task.library in ("Gymnasium", "ALE", "MiniGrid")]

WATCH = """
import json, sys
from studio.util.process_setup import prepare_process
prepare_process()
import numpy as np
from engine.errors import ArenaError
from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode

def play(env, look):
    env.reset(Episode(1))
    legal = env.legal(0)
    for _ in range(3):
        seen, _ = env.step({0: np.full(legal.count, 0.3) if hasattr(legal, "count") else 1})
        look()
    return str(seen) if isinstance(seen[0], dict) else seen[0].tobytes()

found = {}
try:
    for name in sys.argv[1:]:
        env, pictures = open_environment(find_task(name)), []
        same = play(env, lambda: None) == play(env, lambda: pictures.append(env.picture()))
        found[name] = same and pictures[-1].shape[2] == 3 and bool(pictures[-1].std() > 5)
except ArenaError as error:
    found = str(error)
print(json.dumps(found))
"""


def watch(names, **settings):
    done = subprocess.run(
        [sys.executable, "-c", WATCH, *names], env=os.environ | settings, capture_output=True, text=True
    )
    assert done.stderr == ""
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", SOLO)
def test_the_brief_gives_the_observations_true_form(name):
    task = find_task(name)
    env = open_environment(task)
    seen, legal = env.reset(Episode(1))[0], env.legal(0)
    array = seen["image"] if task.library == "MiniGrid" else seen
    assert f"{array.dtype} array {array.shape}" in task.brief
    if not isinstance(legal, Choices):
        assert f"from −{-legal.low:g} to {legal.high:g}" in task.brief


def test_the_seed_decides_which_actions_stick():
    env, games = open_environment(find_task("pong")), set()
    for seed in (1, 2):
        env.reset(Episode(seed))
        games.add(np.array([env.step({0: 2 + step % 2})[0][0] for step in range(60)]).tobytes())
    assert len(games) == 2


def test_pictures_show_something_print_nothing_and_leave_the_episode_alone():
    names = ["hopper", "reacher", "pong", "dynamic-obstacles"]
    assert watch(names) == dict.fromkeys(names, True)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can be without a display.")
def test_without_opengl_a_picture_is_a_clear_error():
    message = watch(["hopper"], DISPLAY="", WAYLAND_DISPLAY="", PYOPENGL_PLATFORM="osmesa")
    assert "Watching this task needs OpenGL" in message


def test_a_breakout_that_is_never_served_ends_when_its_patience_does():
    task = find_task("breakout")
    env = open_environment(replace(task, options=task.options | {"patience": 50}))
    for _ in range(2):
        env.reset(Episode(1))
        assert [bool(env.step({0: 0})[0]) for _ in range(50)] == [True] * 49 + [False]
