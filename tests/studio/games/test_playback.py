import numpy as np
import pytest

from engine.match.recording import SIGNALS, Recording
from studio.games.playback import Playback
from studio.games.render_quality import LEVELS, AdaptiveQuality


def recording_of(ticks, names=("ant", "bee"), **signals):
    recording = Recording("", 0, [[], []], names)
    rows = np.zeros((ticks, len(SIGNALS)))
    for name, (start, stop) in signals.items():
        rows[start:stop, list(SIGNALS).index(name)] = 1
    for row in rows:
        recording.append(row)
    return recording


def test_playback_follows_the_clock_at_its_speed_and_restarts_from_the_end():
    playback = Playback(recording_of(301))
    playback.speed = 2
    playback.advance(0.5)
    assert playback.tick == 100
    playback.advance(5)
    assert (playback.tick, playback.idle) == (300, True)
    playback.toggle()
    assert (playback.tick, playback.playing) == (0, True)


def test_a_growing_recording_is_waited_for():
    playback = Playback(recording := recording_of(11), growing=True)
    playback.advance(5)
    recording.append(np.zeros(len(SIGNALS)))
    playback.advance(5)
    assert (playback.tick, playback.playing) == (11, True)


def test_first_contact_and_each_flip_are_marked_once():
    playback = Playback(recording_of(5000, touching=(1500, 2500), blue_tipping=(3900, 4500)))
    playback.step(0)
    while not playback.idle:
        playback.advance(0)
    assert [(mark.tick, mark.text) for mark in playback.marks] == [(1500, "First contact"), (3900, "bee flips")]


def test_a_flip_tells_namesakes_apart():
    playback = Playback(recording_of(10, ("ant", "ant"), blue_tipping=(5, 10)))
    playback.advance(0)
    assert [mark.text for mark in playback.marks] == ["ant (blue) flips"]


@pytest.mark.parametrize(("plain_seconds", "level"), [(0.001, 5), (0.01, 3), (0.02, 2), (0.035, 1), (1, 0)])
def test_quality_settles_at_the_best_that_keeps_the_frame_rate(plain_seconds, level):
    adaptive = AdaptiveQuality()
    for _ in range(100):
        adaptive.record(plain_seconds * adaptive.quality.cost)
    assert adaptive.quality == LEVELS[level]
