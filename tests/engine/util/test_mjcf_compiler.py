import mujoco
import numpy as np
import pytest

from engine.util.mjcf_compiler import compile_mjcf

TETRA = 'vertex="0 0 0 .6 0 0 0 .4 0 0 0 .3" face="0 2 1 0 1 3 0 3 2 1 2 3"'


def scene(mesh="", default="", kind="sdf"):
    meshes = "".join(f'<mesh name="{name}" {TETRA} inertia="exact" {mesh}/>' for name in "ab")
    geoms = "".join(f'<geom type="{kind}" mesh="{name}"/>' for name in "ab")
    body = f"<worldbody><body><freejoint/>{geoms}</body></worldbody>"
    return f"<mujoco><default>{default}</default><asset>{meshes}</asset>{body}</mujoco>"


@pytest.mark.parametrize(
    "xml",
    [
        scene(kind="mesh"),
        scene(),
        scene('scale="-2 1 1.5"'),
        scene('scale="-1 -1 1" refpos="0.1 0 0" refquat="1 1 0 0"'),
        scene(default='<mesh scale="2 2 2"/>'),
    ],
)
def test_a_remembered_mesh_compiles_to_the_same_model_as_an_inline_one(xml):
    plain = mujoco.MjModel.from_xml_string(xml)
    arrays = [name for name in dir(plain) if isinstance(getattr(plain, name), np.ndarray)]
    for model in (compile_mjcf(xml), compile_mjcf(xml)):
        differing = {name for name in arrays if not np.array_equal(getattr(model, name), getattr(plain, name))}
        assert differing <= {"_sizes", "mesh_pathadr"}
