"""Keeps its blade spinning and drives at the opponent, whichever end is nearer first."""

import math


def policy_step(obs):
    x, y = (obs["opponent_pos"] - obs["my_pos"])[:2] if obs["my_edge_distance"] > 1.2 else -obs["my_pos"][:2]
    bearing = math.atan2(y, x) - obs["my_yaw"]
    speed, turn = 0.7 * math.cos(bearing), 1.5 * math.sin(2.0 * bearing)
    commands = {name: speed + (turn if name.endswith("right") else -turn) for name in obs["my_actuator_velocity"]}
    return commands | {"spin": 1.0}
