"""Faster SDF collisions for one model, with results identical to the bit."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import mujoco

from engine.physics.tables import Unsupported

# Skipping pairs relies on how this version defines a contact, and no quick check could confirm that for another.
MUJOCO_VERSION = "3.10.0"

_warn_once = cache(logging.getLogger(__name__).warning)


@contextmanager
def accelerated(model: mujoco.MjModel) -> Iterator[bool]:
    """Step `model` on the fast path inside the block, with any MjData. Yields whether the fast path is on.

    Other models are not affected. The model's shapes must not be edited inside the block, and a thread that steps
    the model must be done before the block ends, or be inside a block of its own.
    """
    with ExitStack() as stack:
        fast = False
        if (model.geom_type == int(mujoco.mjtGeom.mjGEOM_SDF)).any():
            try:
                stack.enter_context(_checked_hook(model))
                fast = True
            except Unsupported as reason:
                _warn_once("Using MuJoCo's own, slower mesh collisions: %s.", str(reason))
        yield fast


@contextmanager
def _checked_hook(model: mujoco.MjModel) -> Iterator[None]:
    if mujoco.mj_versionString() != MUJOCO_VERSION:
        raise Unsupported(f"the fast ones are written for MuJoCo {MUJOCO_VERSION}")
    # These import Numba.
    from engine.physics.geoms import Geoms
    from engine.physics.hook import hooked
    from engine.physics.selfcheck import check

    geoms = Geoms.of(model)
    with hooked(geoms):
        check(geoms)
        yield
