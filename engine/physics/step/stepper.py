"""Steps one model as `mj_step` does, on the fast path wherever that is sure to give the same bits."""

import ctypes

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.physics.step.collision import find_contacts
from engine.physics.step.convex import contacts as convex
from engine.physics.step.convex.batch import BATCH_BYTES
from engine.physics.step.culling import tree_error
from engine.physics.step.geom_table import geom_table
from engine.physics.step.memory import CONTACT, MODEL, aligned_zeros
from engine.physics.step.pairs import MAX_PAIRS, PAIR
from engine.physics.step.pipeline import take_steps
from engine.physics.step.solver.constraints import ISLANDS_BYTES, solve_constraints
from engine.physics.step.solver.rows import chains
from engine.physics.step.workspace import CONDIM, SOLIMP, SOLREF, STAGE_SIGNATURE, STOCK_FUNCTIONS, WORKSPACE
from engine.util.jit import c_address, compiled
from engine.util.native import address_of, library

_MAX_PAUSE = 64  # steps


class Stepper:
    """The fast step for a model that is in scope. One thread may use it at a time.

    It leaves in the data all that `mj_step` does, but for islands, the solver's statistics and working arrays
    (efc_b, efc_state), timers and sensors' values. `fast_steps` counts the steps that were not left to MuJoCo.
    """

    def __init__(self, model: mujoco.MjModel) -> None:
        self.model, self.fast_steps = model, 0
        self._stock_steps_due = self._pause = 0
        self._memory = {
            "geom_table": geom_table(model),
            "pairs": np.zeros(MAX_PAIRS, PAIR),
            "batch": aligned_zeros(BATCH_BYTES),
            "islands": aligned_zeros(ISLANDS_BYTES),
            "chains": chains(model),
            "blank_contact": _blank_contact(),
            "contactless_model": np.zeros(1, MODEL),
        }
        self._workspace = work = np.zeros(1, WORKSPACE)
        for name, array in self._memory.items():
            work[name] = array.ctypes.data
        for name in STOCK_FUNCTIONS:
            work[name] = address_of(name)
        work["tree_error"] = tree_error(model)
        work["colliders"] = ctypes.addressof(ctypes.c_void_p.in_dll(library(), "mjCOLLISIONFUNC"))
        work["find_contacts"] = c_address(find_contacts, STAGE_SIGNATURE)
        work["search_pairs"] = c_address(convex.search_pairs, convex.SIGNATURE)
        work["solve_constraints"] = c_address(solve_constraints, STAGE_SIGNATURE)
        self._take_steps, self._address = compiled(take_steps), work.ctypes.data
        self._sensor_callback = ctypes.c_void_p.in_dll(library(), "mjcb_sensor")

    def step(self, data: mujoco.MjData, steps: int) -> None:
        """Advance the data as `mujoco.mj_step(model, data, steps)` does."""
        while steps:
            if self._stock_steps_due:
                taken = min(self._stock_steps_due, steps)
                self._stock_steps_due -= taken
                mujoco.mj_step(self.model, data, taken)
            else:
                taken = self._step_until_refused(data, steps)
            steps -= taken

    def _step_until_refused(self, data: mujoco.MjData, steps: int) -> int:
        callback = (self._sensor_callback.value or 0) if self.model.nsensor else 0
        taken: int = self._take_steps(self.model._address, data._address, self._address, steps, callback)
        self.fast_steps += taken
        if taken:
            self._pause = 0
        if taken < steps:  # A refused step's work is wasted, so try less often while the cause lasts.
            self._stock_steps_due = self._pause = min(2 * self._pause + 1, _MAX_PAUSE)
        return taken


def _blank_contact() -> NDArray[np.void]:
    contact = np.zeros(1, CONTACT)
    contact["dim"], contact["solref"], contact["solimp"] = CONDIM, SOLREF, SOLIMP
    contact["flex"] = contact["elem"] = contact["vert"] = contact["efc_address"] = -1
    return contact
