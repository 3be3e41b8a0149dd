import queue
from concurrent.futures import ThreadPoolExecutor

import pytest

from studio.experiments.policy.live_episode import LiveEpisode
from tests.support.bubblewrap import needs_bubblewrap
from tests.support.policies import Echo, acting, echo

pytestmark = needs_bubblewrap


def watch(body, steps, enough=lambda live: False):
    """Returns only once the worker is free."""
    posted, task = queue.SimpleQueue(), echo(seconds=3600, steps=steps)
    live = LiveEpisode(posted.put)
    with ThreadPoolExecutor(1) as pool:
        live.play(pool, task, acting(body), task.episodes("authoring")[0])
        while live.running and not enough(live):
            posted.get(timeout=60)()
        live.abandon()
    return live


def test_a_long_episode_has_every_step_and_ends_at_the_fault():
    live = watch("return 2 if obs[0] == 2501 else 1", 5000)
    assert [frame.step for frame in live.frames] == list(range(2503))
    assert (live.frame_seconds, live.result.fault.line, live.frames[1].action) == (0.1, 5, "1")


@pytest.mark.parametrize(("steps", "shown"), [(10, [0, 5, 10]), (12, [0, 5, 10, 12])])
def test_a_fast_environment_is_drawn_at_even_steps_and_its_last(monkeypatch, steps, shown):
    monkeypatch.setattr(Echo, "steps_a_second", 125)
    live = watch("return 1", steps)
    assert [(frame.step, frame.score) for frame in live.frames] == [(step, step) for step in shown]
    assert live.frame_seconds == 0.04


def test_an_endless_episode_is_seen_as_it_plays_and_stopping_frees_its_worker():
    live = watch("return 1", 10**12, lambda live: len(live.frames) > 10)
    assert len(live.frames) > 10 and not (live.result or live.failure)


def test_a_policy_that_the_import_check_refuses_has_a_fault_and_no_frames():
    live = watch("import gymnasium", 3)
    assert (live.frames, live.result.fault.line) == ([], 5)
