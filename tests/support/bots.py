"""Small bots that are cheap to simulate."""

import textwrap

from engine.arena.arena import Arena
from engine.bot import Bot
from engine.export import write_bot
from engine.match.game import BLOCK, robot_of
from engine.match.match import Match
from engine.robot.files import load_bot
from tests.support.paths import bot_folder

IDLE = "return {name: 0 for name in obs['my_actuator_velocity']}"
FORWARD = "return {name: 1 for name in obs['my_actuator_velocity']}"

_ROVER = """<mujoco>
  <worldbody>
    <body name="hull" pos="0 0 0.15">
      <freejoint/>
      <geom name="ballast" size="0.1" material="steel"/>
      <geom name="nose" size="0.05" pos="0.3 0 -0.098" material="plastic"/>
      <geom name="tail" size="0.05" pos="-0.3 0 -0.1" material="plastic"/>
      <body name="left" pos="0.05 0.3 0">
        <joint name="left" axis="0 1 0" damping="2"/><geom name="left" size="0.15" material="rubber"/>
      </body>
      <body name="right" pos="0.05 -0.3 0">
        <joint name="right" axis="0 1 0" damping="2"/><geom name="right" size="0.15" material="rubber"/>
      </body>
      {parts}
    </body>
  </worldbody>
  {sections}
  <actuator>
    <motor name="left" joint="left" gear="40"/><motor name="right" joint="right" gear="40"/>{motors}
  </actuator>
</mujoco>"""


def rover(step=IDLE, *, top="", parts="", motors="", sections="", name="rover"):
    """A two-wheeler. `step` is the body of policy_step, which starts on line 3 when `top` is one line."""
    controller = f"{textwrap.dedent(top)}\ndef policy_step(obs):\n{textwrap.indent(textwrap.dedent(step), '    ')}\n"
    return Bot(name, _ROVER.format(parts=parts, motors=motors, sections=sections), controller)


def named(name):
    return BLOCK if name == "block" else load_bot(bot_folder(name))


def settled(red, blue=BLOCK, seed=0, max_t=30_000):
    return Match(Arena(robot_of(red), robot_of(blue), seed), max_t)


def save(folder, bot):
    write_bot(bot, folder)
    return folder
