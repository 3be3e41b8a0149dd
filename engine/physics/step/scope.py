"""Which models the fast step is written for: two robots that follow the rules, in the arena."""

import mujoco
import numpy as np

from engine.physics.primitives import BOX, SDF, SPHERE
from engine.physics.step.convex.batch import ITERATIONS, TOLERANCE
from engine.physics.step.geom_table import MAX_GEOMS
from engine.physics.step.workspace import CONDIM, MIN_ARENA_BYTES, SOLIMP, SOLREF

MAX_DOFS = 59  # From 60 on, MuJoCo uses a sparse Jacobian, whose sums run in another order.
MAX_BODIES = 512

_FREE_JOINT_DOFS = 6
_ABSENT = ("neq", "npair", "nexclude", "nflex", "nplugin", "nmocap", "nhistory")
_OPTIONS = {
    "ccd_iterations": ITERATIONS,
    "ccd_tolerance": TOLERANCE,
    "cone": int(mujoco.mjtCone.mjCONE_PYRAMIDAL),
    "disableflags": 0,
    "enableflags": 0,
    "impratio": 1,
    "integrator": int(mujoco.mjtIntegrator.mjINT_EULER),
    "jacobian": int(mujoco.mjtJacobian.mjJAC_AUTO),
    "noslip_iterations": 0,
    "solver": int(mujoco.mjtSolver.mjSOL_NEWTON),
}


def is_in_scope(model: mujoco.MjModel) -> bool:
    """Whether the model uses only the features, settings and sizes that the fast step implements."""
    return bool(
        model.ntree == 2
        and model.tree_dofnum.min() >= _FREE_JOINT_DOFS
        and model.nv <= MAX_DOFS
        and model.ngeom <= MAX_GEOMS
        and model.nbody <= MAX_BODIES
        and model.narena >= MIN_ARENA_BYTES
        and not any(getattr(model, count) for count in _ABSENT)
        and all(getattr(model.opt, option) == value for option, value in _OPTIONS.items())
        and (model.sensor_type == int(mujoco.mjtSensor.mjSENS_USER)).all()
        and _has_arena(model)
        and _has_ruled_contacts(model)
    )


def _has_arena(model: mujoco.MjModel) -> bool:
    """Whether body 1 is all that is fixed, and holds the floor at z = 0 and one more geom."""
    return bool(
        np.flatnonzero(model.body_weldid[model.geom_bodyid] == 0).tolist() == [0, 1]
        and (model.geom_bodyid[:2] == 1).all()
        and model.geom_type[0] == int(mujoco.mjtGeom.mjGEOM_PLANE)
        and not np.any([model.geom_pos[0], model.body_pos[1], model.geom_quat[0, 1:], model.body_quat[1, 1:]])
    )


def _has_ruled_contacts(model: mujoco.MjModel) -> bool:
    """Whether every contact takes the rules' settings from a robot's geom, and has only the platform's margin."""
    kinds, priorities = model.geom_type[1:], model.geom_priority
    return bool(
        (((kinds >= SPHERE) & (kinds <= BOX)) | (kinds == SDF)).all()
        and (model.geom_contype & model.geom_conaffinity & 1).all()
        and (priorities[2:] == priorities[2]).all()
        and priorities[2] > priorities[1]
        and (model.geom_condim[2:] == CONDIM).all()
        and (model.geom_solmix[2:] == 1).all()
        and (model.geom_solref[2:] == SOLREF).all()
        and (model.geom_solimp[2:] == SOLIMP).all()
        and not np.delete(model.geom_margin, 1).any()
        and not model.geom_gap.any()
    )
