"""A small legal robot that tests add one thing to."""

import numpy as np

from engine.findings import errors
from engine.robot.body import verify_body
from engine.util.mjcf_compiler import compile_mjcf

TETRA_VERTICES = "0 0 0 .6 0 0 0 .4 0 0 0 .3"
TETRA_FACES = "0 2 1 0 1 3 0 3 2 1 2 3"


def robot(
    *,
    head="",
    root="",
    free="<freejoint/>",
    hull='type="box" size=".25 .25 .05" material="aluminum"',
    parts="",
    joint="",
    arm='type="box" size=".05 .05 .5" material="foam"',
    arm_parts="",
    world="",
    motor='joint="hinge" gear="1"',
    motors="",
    tail="",
):
    """69.51 kg as it stands: hull 67.5, arm 2 and motor 0.01. Each argument has a line to itself."""
    return f"""<mujoco>
{head}
<worldbody>
<body name="base" {root}>
{free}
<geom name="hull" {hull}/><site name="fixed" pos="1 0 0"/>
{parts}
<body name="limb">
<joint name="hinge" {joint}/>
<geom name="arm" {arm}/><site name="moving"/>
{arm_parts}
</body></body>
{world}
</worldbody><actuator>
<motor name="drive" {motor}/>
{motors}
</actuator>
{tail}
</mujoco>
"""


LINE = {"head": 2, "root": 4, "free": 5, "hull": 6, "parts": 7, "joint": 9, "arm": 10, "arm_parts": 11, "world": 13}
LINE |= {"motor": 15, "motors": 16, "tail": 18}


def mesh(vertices=TETRA_VERTICES, faces=TETRA_FACES, extra=""):
    return f'<asset><mesh name="shape" vertex="{vertices}" face="{faces}" {extra}/></asset>'


def cable(attributes=""):
    """A spatial tendon, 1 m long."""
    return f'<tendon><spatial name="cable" {attributes}><site site="fixed"/><site site="moving"/></spatial></tendon>'


def failures(xml):
    return {finding.rule for finding in errors(verify_body(xml).findings)}


def places(xml, severity="error"):
    return {(finding.rule, finding.line) for finding in verify_body(xml).findings if finding.severity == severity}


def compiled(xml):
    report = verify_body(xml)
    assert report.robot, report.findings
    return compile_mjcf(report.robot.xml)


def differences(one, other, prefixes=("body_", "geom_", "jnt_", "dof_", "site_", "tendon_", "actuator_", "qpos")):
    """The arrays in which two compiled models differ."""
    names = [name for name in dir(one) if name.startswith(prefixes)]
    return [name for name in names if not np.array_equal(getattr(one, name), getattr(other, name))]
