"""Turns to face the opponent and pushes; heads for the centre when near the rim."""

import math


def policy_step(obs):
    x, y = (obs["opponent_pos"] - obs["my_pos"])[:2] if obs["my_edge_distance"] > 1.2 else -obs["my_pos"][:2]
    bearing = math.remainder(math.atan2(y, x) - obs["my_yaw"], math.tau)
    speed, turn = 0.8 * max(0.0, math.cos(bearing)) ** 2, 2.0 * bearing
    if obs["my_inactivity_timer"] > 6.0:
        speed = -1.0
    return {name: speed + (turn if name.endswith("right") else -turn) for name in obs["my_actuator_velocity"]}
