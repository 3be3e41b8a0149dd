from dataclasses import replace

import numpy as np
import pytest

from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode


@pytest.mark.parametrize(("action", "edge"), [(0, np.s_[:, :3]), (1, np.s_[:, 4:]), (2, np.s_[4:]), (3, np.s_[:3])])
def test_a_pursuer_that_keeps_moving_sees_the_edge_where_the_brief_says(action, edge):
    options = {"n_evaders": 1, "n_pursuers": 1, "center_box_size": (0, 0), "tag_reward": 0}
    env = open_environment(replace(find_task("pursuit"), options=options))
    env.reset(Episode(1))
    for _ in range(16):
        seen, reward = env.step({0: action})
    assert seen[0][..., 0][edge].all()
    assert seen[0][3, 3, 1] == 1
    assert reward == pytest.approx(-0.1)
