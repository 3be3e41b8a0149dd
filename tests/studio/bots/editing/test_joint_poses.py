import math

import pytest

from engine.bot import Bot
from studio.bots.editing.joint_poses import posed
from studio.bots.editing.preview import preview

BODY = """<mujoco><compiler angle="radian"/><worldbody><body><freejoint/>
  <geom name="base" type="box" size="0.3 0.3 0.05" material="steel"/>
  <body pos="0 0 0.2"><joint name="ram" type="slide" axis="0 0 1" range="1 1.5" ref="1"/><geom name="a" size="0.05"/>
    <body pos="0 0 0.1"><joint type="ball" range="0 1"/><geom name="b" size="0.02"/>
      <body pos="0.5 0 0"><geom name="c" size="0.02"/></body></body></body>
  </body></worldbody><actuator><motor name="jack" joint="ram"/></actuator></mujoco>"""


def test_slides_move_from_their_ref_and_balls_turn_about_each_axis():
    seen = preview(Bot("poser", BODY, None))
    ram, _, _, yaw = seen.pose.joints
    assert (ram.low, ram.rest, ram.high, yaw.low, yaw.high) == (1, 1, 1.5, -1, 1)
    pose, _ = posed(seen.pose, seen.stance, {ram.name: 1.2, yaw.name: 1})
    tip = pose.frames[-1, :3, 3] - pose.frames[0, :3, 3]
    assert tip == pytest.approx([0.5 * math.cos(1), 0.5 * math.sin(1), 0.5], abs=1e-3)
