from dataclasses import replace

from engine.tasks.briefs import samples
from engine.tasks.registry import find_task
from studio.background.pool import Control
from studio.background.workers import Workers
from studio.experiments.policy.measurement import measure, random_floor


def test_the_connect_four_sample_clearly_beats_the_random_floor():
    task, pool = replace(find_task("connect-four"), seeds=4, floor_rounds=1), Workers(1)
    try:
        measured = measure(pool, Control(), task, samples()[task.name], "measurement")
        floor = random_floor(pool, Control(), task)
    finally:
        pool.shutdown()
    assert measured.fault is None
    assert measured.low > floor + 0.3
