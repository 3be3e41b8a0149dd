"""Pictures of a MuJoCo model, drawn off screen."""

import copy
import warnings
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import mujoco
import numpy as np

from engine.errors import ArenaError
from engine.tasks.environment import Picture

_WIDTH, _HEIGHT = 480, 360
_MAX_GEOMS = 200
_SHADOW_PIXELS = 1024


class Camera:
    """Draws a copy of a model, so that the simulation is left alone. It uses the model's own camera if there is one."""

    def __init__(self, model: Any) -> None:
        self._model = model = copy.copy(model)
        model.vis.global_.offwidth, model.vis.global_.offheight = _WIDTH, _HEIGHT
        # Without a graphics card, multisampling and reflections triple the cost, and an episode could not keep pace.
        model.vis.quality.shadowsize, model.vis.quality.offsamples = _SHADOW_PIXELS, 0
        model.mat_reflectance[:] = 0
        self._data = mujoco.MjData(model)
        self._scene, self._view = mujoco.MjvScene(model, _MAX_GEOMS), mujoco.MjvCamera()
        mujoco.mjv_defaultFreeCamera(model, self._view)
        if model.ncam:
            self._view.type, self._view.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
        else:
            _frame(self._view, model, self._data)
        self._make_current = _opengl()
        self._make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)

    def picture(self, data: Any) -> Picture:
        self._data.qpos[:] = data.qpos
        mujoco.mj_fwdPosition(self._model, self._data)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, self._data, mujoco.MjvOption(), None, self._view, everything, self._scene)
        self._make_current()
        area, pixels = mujoco.MjrRect(0, 0, _WIDTH, _HEIGHT), np.empty((_HEIGHT, _WIDTH, 3), np.uint8)
        mujoco.mjr_render(area, self._scene, self._context)
        mujoco.mjr_readPixels(pixels, None, area, self._context)
        return pixels[::-1].copy()


def _frame(view: Any, model: Any, data: Any) -> None:
    """Looks at the first body, from far enough to show all that it can reach."""
    mujoco.mj_kinematics(model, data)
    moving = model.geom_bodyid > 0
    reaches = np.linalg.norm(data.geom_xpos[moving] - data.xpos[1], axis=1) + model.geom_rbound[moving]
    view.lookat[:], view.distance = data.xpos[1], 3.5 * reaches.max()


@cache
def _opengl() -> Callable[[], None]:
    """Makes the process's one context current: the display's if there is one, or else EGL's."""
    failures = []
    for start in (_on_display, _without_display):
        try:
            with warnings.catch_warnings(action="error", category=UserWarning):  # GLFW fails with a warning.
                make_current = start()
                make_current()
        # PyOpenGL meets a missing library with an AttributeError.
        except (UserWarning, ImportError, RuntimeError, AttributeError) as error:
            failures.append(str(error))
        else:
            return make_current
    raise ArenaError(
        "Watching this task needs OpenGL: a display, xvfb-run, or EGL (libegl1, libegl-mesa0 and libgl1-mesa-dri on "
        f"Debian and Ubuntu). Measuring needs none. The cause: {'; '.join(failures)}"
    )


def _on_display() -> Callable[[], None]:
    """MuJoCo's own wrapper of this prints a traceback when it fails."""
    glfw = import_module("glfw")
    glfw.init()
    glfw.window_hint(glfw.VISIBLE, False)
    return partial(glfw.make_context_current, glfw.create_window(_WIDTH, _HEIGHT, "", None, None))


def _without_display() -> Callable[[], None]:
    make_current: Callable[[], None] = import_module("mujoco.egl").GLContext(_WIDTH, _HEIGHT).make_current
    return make_current
