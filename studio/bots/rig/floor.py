"""The floor that the rig is drawn on: far from the arena, with squares that hide the robot's being moved back."""

import numpy as np

from engine.rules import GAME
from engine.util.arrays import Floats

OFFSET = np.array([400.0, 0.0, 0.0])  # m, from where the robot is simulated to where it is drawn

_FLOOR = f"""
  <asset><material name="rig" texture="grid" texuniform="true" texrepeat="2 2" specular="0" shininess="0"/></asset>
  <worldbody><geom type="plane" size="60 60 4" pos="{OFFSET[0]} 0 {GAME.platform_top}" material="rig"/></worldbody>
</mujoco>"""


def on_floor(model_xml: str) -> str:
    return model_xml.removesuffix("</mujoco>") + _FLOOR


def shown(qpos: Floats) -> Floats:
    return np.concatenate([qpos[:3] + OFFSET, qpos[3:]])
