"""Pictures of a MuJoCo model, drawn off screen."""

import copy
import warnings
from functools import cache
from importlib import import_module
from typing import Any

import mujoco
import numpy as np

from engine.errors import ArenaError
from engine.tasks.world import Picture

_WIDTH, _HEIGHT = 480, 360
_MOST_GEOMS = 200
_SHADOW_PIXELS = 1024


class Camera:
    """Follows the body if the model has a camera for that. It draws a copy, so the simulation is left alone."""

    def __init__(self, model: Any) -> None:
        self._model = model = copy.copy(model)
        model.vis.global_.offwidth, model.vis.global_.offheight = _WIDTH, _HEIGHT
        model.vis.quality.shadowsize = _SHADOW_PIXELS
        self._data = mujoco.MjData(model)
        self._scene, self._view = mujoco.MjvScene(model, _MOST_GEOMS), mujoco.MjvCamera()
        mujoco.mjv_defaultFreeCamera(model, self._view)
        if model.ncam:
            self._view.type, self._view.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
        _opengl().make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)

    def picture(self, data: Any) -> Picture:
        self._data.qpos[:] = data.qpos
        mujoco.mj_fwdPosition(self._model, self._data)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, self._data, mujoco.MjvOption(), None, self._view, everything, self._scene)
        _opengl().make_current()
        area, pixels = mujoco.MjrRect(0, 0, _WIDTH, _HEIGHT), np.empty((_HEIGHT, _WIDTH, 3), np.uint8)
        mujoco.mjr_render(area, self._scene, self._context)
        mujoco.mjr_readPixels(pixels, None, area, self._context)
        return pixels[::-1].copy()


@cache
def _opengl() -> Any:
    """One context for the process: the display's if there is one, or else EGL's."""
    failures = []
    for backend in ("glfw", "egl"):
        try:
            with warnings.catch_warnings(action="error", category=UserWarning):  # GLFW fails with a warning.
                context = import_module(f"mujoco.{backend}").GLContext(_WIDTH, _HEIGHT)
                context.make_current()
        except Exception as error:  # Each driver fails in its own way.
            failures.append(f"{backend.upper()}: {error}")
        else:
            return context
    raise ArenaError(
        f"Watching this task needs OpenGL, which did not start ({'; '.join(failures)}). "
        "Use a desktop session, or xvfb-run. Measuring needs none."
    )
