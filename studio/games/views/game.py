"""Moments of a recorded game, each as a map, a view at an angle and a view from the side."""

import math
from collections.abc import Sequence
from itertools import pairwise

import mujoco
import numpy as np
from lxml import etree
from PIL import ImageColor

from engine.arena.sides import SIDES
from engine.match.footing import without_collisions
from engine.match.recording import Recording
from engine.robot.shape import mesh_faces, mesh_vertices
from engine.rules import GAME
from engine.util.arrays import Floats
from engine.util.mjcf_compiler import parse_mjcf
from studio.games.camera import robot_positions
from studio.games.geometry.rest_pose import Mesh
from studio.games.geometry.surface import Surface, triangulate
from studio.games.scenery import TEAM_COLOURS
from studio.games.views.panel import GRID, INK, SEGMENTS, Panel, tiled_png

_DECK, _WALL, _RIM = "#eef1f6", "#b4bccd", "#f0a818"
_PATH_TICKS = 1000
_ARROW_METRES = 1.6
_CIRCLE = np.linspace(0, 2 * np.pi, 181)


def game_views(recording: Recording, ticks: Sequence[int]) -> bytes:
    """A PNG with a row for each tick. The robots are tinted red and blue."""
    model = _robots_only(recording.model_xml)
    data, meshes = mujoco.MjData(model), _meshes(model)
    roots = np.unique(model.body_rootid[1:])
    colours = _tinted(model, roots)
    rows = []
    for tick in ticks:
        data.qpos[:] = recording.qpos(tick)
        mujoco.mj_kinematics(model, data)
        surface = triangulate(model, data, meshes, SEGMENTS)
        paths = list(robot_positions(recording, max(0, tick - _PATH_TICKS), tick + 1).swapaxes(0, 1))
        noses = data.xmat[roots].reshape(-1, 3, 3)[:, :, 0]
        azimuth = _side_on(paths[0][-1], paths[1][-1])
        row = [
            _map(surface, colours, paths, noses),
            _angled(surface, colours, azimuth),
            _side(surface, colours, azimuth),
        ]
        titles = f"map, with noses and {_PATH_TICKS * GAME.control_dt:g} s of paths", "on a 1 m grid", "from the side"
        for panel, title in zip(row, titles, strict=True):
            panel.title(f"{tick * GAME.control_dt:g} s: {title}")
        rows.append(row)
    return tiled_png(rows)


def _robots_only(model_xml: str) -> mujoco.MjModel:
    game = without_collisions(parse_mjcf(model_xml))
    for arena in game.findall("worldbody/body[@name='arena']"):
        game.findall("worldbody")[0].remove(arena)
    return mujoco.MjModel.from_xml_string(etree.tostring(game, encoding="unicode"))


def _meshes(model: mujoco.MjModel) -> dict[int, Mesh]:
    geoms = np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_MESH).tolist()
    return {
        geom: Mesh(mesh_vertices(model, geom).astype(np.float64), mesh_faces(model, geom).astype(np.int64))
        for geom in geoms
    }


def _tinted(model: mujoco.MjModel, roots: Floats) -> Floats:
    """Each geom's colour: its side's, as light as its material is, so that tyres stand out from a hull."""
    teams = np.array([ImageColor.getrgb(TEAM_COLOURS[side]) for side in SIDES]) / 255
    lightness = model.mat_rgba[model.geom_matid, :3].mean(axis=1, keepdims=True)
    return np.asarray(teams[np.searchsorted(roots, model.body_rootid[model.geom_bodyid])] * (0.5 + 0.65 * lightness))


def _side_on(red: Floats, blue: Floats) -> float:
    """The azimuth from which red is to the left of blue, or the opposite one if the platform would hide a robot."""
    azimuth = math.atan2(blue[1] - red[1], blue[0] - red[0]) - math.pi / 2
    lower = min(red, blue, key=lambda place: place[2])
    hidden = lower[2] < GAME.platform_top and lower[:2] @ (math.cos(azimuth), math.sin(azimuth)) < 0
    return math.degrees(azimuth) + (180 if hidden else 0)


def _map(surface: Surface, colours: Floats, paths: Sequence[Floats], noses: Floats) -> Panel:
    reach = max(GAME.ring_radius + 1.5, float(np.abs(surface.vertices[:, :2]).max()))
    panel = Panel(-90, 90, (0, 0, 0), 2 * reach)
    _draw_platform(panel)
    for text, direction in ("+X", (1, 0, 0)), ("-Y", (0, -1, 0)):
        panel.label((GAME.ring_radius + 0.7) * np.array(direction), text)
    for side, path in zip(SIDES, paths, strict=True):
        panel.line([*path, path[-1]], TEAM_COLOURS[side], 2)
    panel.solid(surface, colours)
    for path, nose in zip(paths, noses, strict=True):
        tip, barb = path[-1] + _ARROW_METRES * nose, 0.15 * np.cross(nose, (0, 0, 1))
        panel.line([path[-1], tip], INK)
        panel.polygon([tip, tip - 0.4 * nose + barb, tip - 0.4 * nose - barb], INK)
    return panel


def _angled(surface: Surface, colours: Floats, azimuth: float) -> Panel:
    panel = Panel.around(surface.vertices, azimuth + 20, 32, 1.3)
    _draw_platform(panel)
    panel.solid(surface, colours)
    return panel


def _side(surface: Surface, colours: Floats, azimuth: float) -> Panel:
    """A level view, with the platform cut through the middle of the two robots."""
    panel = Panel.around(surface.vertices, azimuth, 0, 1.1)
    right, _, towards = panel.axes
    depth = float(panel.centre @ towards)
    half = math.sqrt(max(GAME.ring_radius**2 - depth**2, 0))
    corners = (-half, 0), (half, 0), (half, GAME.platform_top), (-half, GAME.platform_top)
    panel.polygon([depth * towards + along * right + (0, 0, height) for along, height in corners], _WALL)
    panel.solid(surface, colours)
    return panel


def _draw_platform(panel: Panel) -> None:
    """Draws the platform with a line at each metre."""
    radius, top = GAME.ring_radius, GAME.platform_top
    rim = np.column_stack([radius * np.cos(_CIRCLE), radius * np.sin(_CIRCLE), np.full(len(_CIRCLE), top)])
    for start, stop in pairwise(rim):
        panel.polygon([start, stop, stop - (0, 0, top), start - (0, 0, top)], _WALL)
    panel.polygon(rim, _DECK)
    for offset in range(-int(radius), int(radius) + 1):
        half = math.sqrt(radius**2 - offset**2)
        panel.line([(offset, -half, top), (offset, half, top)], GRID)
        panel.line([(-half, offset, top), (half, offset, top)], GRID)
    panel.line(rim, _RIM, 3)
