"""Which bodies, joints, geoms and motors of the match model belong to one robot."""

from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from engine.arena.sides import Side


@dataclass(frozen=True)
class Team:
    """One robot's ids in the match model. The first body is the root, and the first joint is its free joint."""

    side: Side
    bodies: range
    joints: range
    geoms: range
    sites: range
    tendons: range
    motors: range
    qpos: range
    dofs: range

    @classmethod
    def find(cls, model: mujoco.MjModel, side: Side, root: int) -> "Team":
        own = model.body_rootid == root
        joints = _span(own[model.jnt_bodyid])
        first_wrap = model.tendon_adr
        by_joint = model.wrap_type[first_wrap] == mujoco.mjtWrap.mjWRAP_JOINT
        sites = _span(own[model.site_bodyid])
        anchors = model.wrap_objid[first_wrap]
        after = model.jnt_qposadr[joints.stop] if joints.stop < model.njnt else model.nq
        return cls(
            side=side,
            bodies=_span(own),
            joints=joints,
            geoms=_span(own[model.geom_bodyid]),
            sites=sites,
            tendons=_span(np.where(by_joint, np.isin(anchors, joints), np.isin(anchors, sites))),
            motors=_span(np.array([model.actuator(motor).name.startswith(side) for motor in range(model.nu)])),
            qpos=range(int(model.jnt_qposadr[joints.start]), int(after)),
            dofs=_span(own[model.dof_bodyid]),
        )

    @property
    def is_block(self) -> bool:
        """Whether this is the block, which is the only robot that the verifier passes without a motor."""
        return not self.motors

    def names(self, model: mujoco.MjModel, kind: mujoco.mjtObj, ids: range) -> list[str]:
        """The parts' names as their author wrote them. Unnamed parts get the names that the competition gives them."""
        given = [(mujoco.mj_id2name(model, kind, part) or "").removeprefix(f"{self.side}_") for part in ids]
        taken = set(given)
        for index, part in enumerate(ids):
            if not given[index]:
                is_root = kind == mujoco.mjtObj.mjOBJ_BODY and part == self.bodies.start
                name = "__unnamed_root" if is_root else f"@{int(kind)}:{part}"
                while name in taken:
                    name += "~"
                given[index] = name
        return given

    def geom_names(self, model: mujoco.MjModel) -> list[str]:
        return self.names(model, mujoco.mjtObj.mjOBJ_GEOM, self.geoms)

    def motor_names(self, model: mujoco.MjModel) -> tuple[str, ...]:
        return tuple(self.names(model, mujoco.mjtObj.mjOBJ_ACTUATOR, self.motors))


def rows(ids: range) -> slice:
    return slice(ids.start, ids.stop)


def _span(mask: NDArray[Any]) -> range:
    found = np.flatnonzero(mask)
    return range(int(found[0]), int(found[-1]) + 1) if len(found) else range(0)
