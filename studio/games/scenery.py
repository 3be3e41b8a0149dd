"""The arena as it is shown: sky, floor, rim, lights and team rings. None of it is ever simulated."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.rules import GAME
from studio.games.camera import FIELD_OF_VIEW

TEAM_COLOURS = {"red": "#f0505a", "blue": "#3f8cff"}

_SEGMENTS = 96
_RIM_WIDTH = 0.22


class _Colours(NamedTuple):
    zenith: str
    horizon: str
    floor: str
    wall: str
    deck: str
    grid: str
    paint: str
    rim: str


_DARK = _Colours("#070910", "#232a3d", "#232a3d", "#39415a", "#566078", "#68738d", "#8793b0", "#f4c152")
_LIGHT = _Colours("#9dbbe6", "#f4f7fc", "#a3b1cd", "#aab4c8", "#c9d2e6", "#dde3f1", "#f4f7ff", "#ffb52e")


@cache
def scenery(*, dark: bool) -> str:
    """An MJCF document whose sections are merged into a game's."""
    colours = _Colours(*map(_rgb, _DARK if dark else _LIGHT))
    radius, top = GAME.ring_radius, GAME.platform_top
    inner = radius - _RIM_WIDTH
    bands = {  # two circles as radius and height, and the band's look
        "deck": ((0.001, top), (inner, top), 'material="deck"'),
        "rim": ((inner, top), (radius, top), _painted(colours.rim)),
        "lip": ((radius, top), (radius, top - 0.1), _painted(colours.rim)),
        "wall": ((radius, top - 0.1), (radius, 0), _painted(colours.wall)),
        "floor": ((radius, 0), (radius + 5, 0), _painted(colours.floor)),
        "middle": ((2.47, top + 0.001), (2.53, top + 0.001), _painted(colours.paint)),
    }
    rings = "".join(
        f'<body mocap="true" pos="0 0 -5">'
        f'<geom type="mesh" mesh="team" material="glow" rgba="{_rgb(colour)} 1"/></body>'
        for colour in TEAM_COLOURS.values()
    )
    return f"""<mujoco>
      <statistic extent="10" center="0 0 {top}"/>
      <visual>
        <global fovy="{FIELD_OF_VIEW}" offwidth="16" offheight="16"/>
        <quality shadowsize="2048" offsamples="0" numslices="28" numstacks="10" numquads="1"/>
        <headlight ambient="0.42 0.42 0.44" diffuse="0.32 0.32 0.32" specular="0.05 0.05 0.05"/>
        <map znear="0.015" zfar="20"/>
      </visual>
      <asset>
        <texture type="skybox" builtin="gradient" rgb1="{colours.zenith}" rgb2="{colours.horizon}"
                 width="32" height="32"/>
        <texture name="grid" type="2d" builtin="flat" mark="edge" rgb1="{colours.deck}" markrgb="{colours.grid}"
                 width="128" height="128"/>
        <material name="deck" texture="grid" specular="0" shininess="0"/>
        <material name="matte" specular="0" shininess="0"/>
        <material name="glow" specular="0" emission="0.05"/>
        {"".join(_band(name, first, second) for name, (first, second, _) in bands.items())}
        {_band("team", (1.26, 0.004), (1.34, 0.004))}
      </asset>
      <worldbody>
        <light directional="true" dir="-0.35 -0.45 -1" diffuse="0.45 0.44 0.41" specular="0.25 0.25 0.25"/>
        {"".join(f'<geom type="mesh" mesh="{name}" {look}/>' for name, (_, _, look) in bands.items())}
        {rings}
      </worldbody>
    </mujoco>"""


def _band(name: str, first: tuple[float, float], second: tuple[float, float]) -> str:
    """A mesh between two circles about the Z axis. It faces up or outward, and its texture repeats every metre."""
    angles = np.linspace(0, 2 * np.pi, _SEGMENTS, endpoint=False)
    vertices = np.vstack(
        [np.column_stack([r * np.cos(angles), r * np.sin(angles), np.full(_SEGMENTS, z)]) for r, z in (first, second)]
    )
    here = np.arange(_SEGMENTS)
    beside = np.roll(here, -1)
    faces = np.column_stack([here, here + _SEGMENTS, beside + _SEGMENTS, here, beside + _SEGMENTS, beside])
    arrays = {"vertex": vertices.round(6), "texcoord": vertices[:, :2].round(6), "face": faces}
    numbers = " ".join(f'{key}="{" ".join(map(str, array.ravel().tolist()))}"' for key, array in arrays.items())
    return f'<mesh name="{name}" inertia="shell" {numbers}/>'


def _painted(rgb: str) -> str:
    return f'material="matte" rgba="{rgb} 1"'


def _rgb(colour: str) -> str:
    return " ".join(f"{channel / 255:.3f}" for channel in bytes.fromhex(colour[1:]))
