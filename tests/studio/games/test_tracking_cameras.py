import numpy as np
import pytest

from engine.match.recording import SIGNALS, Recording
from engine.rules import GAME
from studio.games.tracking_cameras import TrackingCamera

ASPECT = 16 / 9


def wandering(seed):
    """Two robots' places, by tick, as they dart about at up to 8 m/s. Blue ends by falling."""
    lot, seconds = np.random.default_rng(seed), np.arange(1000)[:, None, None] * GAME.control_dt
    flat = 0.7 * GAME.ring_radius * np.sin(seconds * lot.uniform(0.1, 1.1, (2, 2)) + lot.uniform(0, 7, (2, 2)))
    places = np.concatenate([flat, np.full((1000, 2, 1), GAME.platform_top + 0.2)], axis=2)
    places[-60:, 1, 2] -= GAME.platform_top * np.linspace(0, 1, 60) ** 2
    return places


def camera_of(places):
    recording = Recording("", 0, [[], []], ["one", "other"])
    for both in places:
        known = {f"{side}_{axis}": both[n, m] for n, side in enumerate(("red", "blue")) for m, axis in enumerate("xyz")}
        recording.append(np.array([known.get(name, 0.0) for name in SIGNALS]))
    return TrackingCamera(recording)


@pytest.mark.parametrize("seed", range(6))
def test_both_robots_stay_in_view_and_the_camera_never_jumps(seed):
    camera = camera_of(places := wandering(seed))
    views = [camera.at(tick, ASPECT) for tick in range(len(places))]
    seen = np.array([view.project(both) for view, both in zip(views, places, strict=True)])
    assert (np.abs(seen) < (0.8, 0.45)).all()
    assert np.abs(np.diff(seen, axis=0)).max() < 0.02
    for tick in range(850, 1000):
        assert (np.abs(camera.close_up(tick, ASPECT, 940, ["blue"]).project(places[tick, 1])) < 0.45).all()


def test_the_camera_does_not_know_what_comes_next():
    places = wandering(0)
    other = np.concatenate([places[:401], wandering(1)[:500]])
    one, another = camera_of(places), camera_of(other)
    assert all(one.at(tick, ASPECT) == another.at(tick, ASPECT) for tick in range(401))
    assert one.at(401, ASPECT) != another.at(401, ASPECT)
