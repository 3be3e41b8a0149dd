"""The proximity query: how near each part of one robot is to each part of the other."""

import sys

import mujoco
import numpy as np

from engine.observation.proximity.mesh_gap import STACK_SHAPE
from engine.observation.proximity.ranking import KEPT
from engine.observation.proximity.scene import build_scene
from engine.observation.proximity.search import GAVE_UP, HEAP_SHAPE, nearest_pairs
from engine.observation.wire import PROXIMITY_WIDTH
from engine.rules import GAME
from engine.util.arrays import Floats
from engine.util.jit import compiled

_UNCOMPILED_STEPS = 1500  # About as long as it takes to load Numba.


class Proximity:
    """Measures the gaps between the robots of one match model. An instance serves one thread at a time.

    `one_off` spares a caller with a single query from loading Numba, unless the query proves long.
    """

    def __init__(self, model: mujoco.MjModel, red_geoms: range, blue_geoms: range, *, one_off: bool = False) -> None:
        self._scene = build_scene(model, red_geoms, blue_geoms)
        self._scratch = np.empty(HEAP_SHAPE), np.empty(STACK_SHAPE), np.empty((KEPT + 1, PROXIMITY_WIDTH))
        self._one_off = one_off

    def measure(self, data: mujoco.MjData) -> tuple[float, bool, Floats]:
        """The least gap at any range, whether pairs within the cutoff were left out, and the nearest of those.

        `data` must have had `mj_kinematics`, `mj_comPos` and `mj_comVel`; earlier calls have no effect. A row is
        red's geom id, blue's, the distance, red's point, blue's point and the closing speed, in the world frame.
        Poses that are not finite give a NaN and no rows.
        """
        rows = np.empty((GAME.proximity_limit, PROXIMITY_WIDTH))
        state = data.geom_xpos, data.geom_xmat, data.xmat, data.cvel, data.subtree_com
        arguments = *self._scene, *state, *self._scratch, rows
        count = GAVE_UP
        if self._one_off:
            with np.errstate(all="ignore"):
                least, count = nearest_pairs(*arguments, _UNCOMPILED_STEPS)
        if count == GAVE_UP:
            least, count = compiled(nearest_pairs)(*arguments, sys.maxsize)
        return float(least), count == KEPT, rows[:count]
