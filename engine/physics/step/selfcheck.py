"""Compares the fast step with MuJoCo's own on this machine."""

import mujoco

from engine.physics.step.stepper import Stepper
from engine.util.mjcf_compiler import compile_mjcf

_ROUNDS, _STEPS_A_ROUND = 20, 4

# A cart with a sticky wheel and an arm at its limit rolls into a tumbling box, so they are solved apart and together.
_SCENE = """<mujoco><option timestep="0.001"/><default><geom condim="6" priority="2"/></default><worldbody>
<body>
  <geom type="plane" size="0 0 1" priority="0"/>
  <geom type="cylinder" size="7.5 1" pos="0 0 1" priority="1" margin="0.002"/>
</body>
<body pos="1 0.5 2.1" euler="0.2 0.3 10"><freejoint/><geom type="box" size="0.3 0.2 0.05"/>
  <geom size="0.05" pos="0.2 0 -0.05"/>
  <body pos="-0.2 0.3 0"><joint axis="0 1 0" frictionloss="0.5"/>
    <geom type="cylinder" size="0.1 0.04" zaxis="0 1 0"/></body>
  <body pos="-0.2 -0.3 0"><joint axis="0 1 0" damping="1"/>
    <geom type="cylinder" size="0.1 0.04" zaxis="0 1 0"/></body>
  <body pos="0 0 0.1"><joint range="1 20"/><geom type="capsule" size="0.02" fromto="0 0 0 0.2 0 0.1"/></body>
</body>
<body pos="1.55 0.5 2.2" euler="0.5 0.4 30"><freejoint/><geom type="box" size="0.1 0.15 0.2"/></body>
</worldbody></mujoco>"""


def scene() -> tuple[mujoco.MjModel, mujoco.MjData]:
    model = compile_mjcf(_SCENE)
    data = mujoco.MjData(model)
    data.qvel[0] = 3
    return model, data


def matches_mujoco() -> bool:
    """Whether the scene gives the same bits both ways, with most of its steps on the fast path."""
    (model, ours), (_, theirs) = scene(), scene()
    stepper = Stepper(model)
    for _ in range(_ROUNDS):
        stepper.step(ours, _STEPS_A_ROUND)
        mujoco.mj_step(model, theirs, _STEPS_A_ROUND)
        if any(getattr(ours, name).tobytes() != getattr(theirs, name).tobytes() for name in ("qvel", "efc_force")):
            return False
    return stepper.fast_steps > _ROUNDS * _STEPS_A_ROUND / 2
