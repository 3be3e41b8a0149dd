"""A match folder as the competition lays it out, played by our engine."""

import json

import numpy as np
from lxml import etree

from engine.arena.sides import SIDES

_DECORATION = """<mujoco>
  <include file="hall.xml"/>
  <compiler meshdir="/nowhere" texturedir="/nowhere"/>
  <visual><global fovy="100"/></visual>
  <default><default class="decor"><geom contype="0" conaffinity="0" mesh="octagon" material="deck"/></default></default>
  <asset>
    <texture name="wood" type="2d" file="wood.png"/><texture type="skybox" builtin="flat" width="8" height="8"/>
    <material name="deck" texture="wood"/><mesh name="octagon" file="octagon.stl"/>
  </asset>
  <worldbody>
    <light pos="0 0 9"/><geom name="roof" type="box" size="20 20 0.1" pos="0 0 4"/>
    <body name="stands"><geom class="decor" type="mesh"/></body>
    <body name="red_marker" mocap="true" pos="0 0 3"><geom size="1"/></body>
    <body name="blue_marker" mocap="true" pos="0 0 3"><geom size="1"/></body>
  </worldbody>
</mujoco>"""


def record_of(played):
    result, recording = played
    signals = recording.signals()
    poses = np.array([recording.qpos(tick) for tick in range(len(recording))]).round(6).tolist()
    record = {"seed": result.seed, "winner": result.winner, "termination_reason": result.reason}
    record |= {"num_steps": result.ticks, "control_dt": 0.01, "ring_radius": 7.5, "physics_unstable": False}
    record |= {"initial_qpos": poses[0], "qpos": poses[1:], "controller_errors": []}
    record["contacts"] = (signals["touching"][:-1] > 0).tolist()
    record["contact_forces"] = signals["contact_force"][:-1].tolist()
    commands = np.split(recording.commands().round(3), [len(recording.motors[0])], axis=1)
    for side, motors, rows in zip(SIDES, recording.motors, commands, strict=True):
        record[f"{side}_positions"] = np.column_stack([signals[f"{side}_{axis}"] for axis in "xyz"])[:-1].tolist()
        record[f"{side}_edge_distances"] = signals[f"{side}_edge_distance"][:-1].tolist()
        record[f"{side}_tipping"] = signals[f"{side}_tipping"][:-1].tolist()
        record[f"{side}_inactivity_timers"] = signals[f"{side}_inactivity"][1:].tolist()
        prefixed = [f"{side}_{motor}" for motor in motors]
        record[f"{side}_actions"] = [dict(zip(prefixed, row, strict=True)) for row in rows.tolist()]
    return record


def write_match_folder(folder, games):
    recording = games[0].recording
    scene = etree.fromstring(recording.model_xml)
    scene[:0] = list(etree.fromstring(_DECORATION))
    scene.find(".//body[@name='arena']").set("name", "ring")
    folder.mkdir(exist_ok=True)
    (folder / "composed.xml").write_bytes(etree.tostring(scene, xml_declaration=True, encoding="utf-8"))
    names = {f"{side}_bot": name for side, name in zip(SIDES, recording.names, strict=True)}
    (folder / "match_result.json").write_text(json.dumps(names | {"n_seeds": len(games)}))
    (folder / "match_data.json").write_text(json.dumps({f"seed_{game.result.seed}": record_of(game) for game in games}))
    return folder
